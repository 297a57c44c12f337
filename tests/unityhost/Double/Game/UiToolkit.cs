using System;
using System.Collections.Generic;
using System.Linq;

// One panel, whose units are two pixels each. It lays nothing out: a test sets each element's worldBound.
namespace UnityEngine.UIElements
{
    public enum DisplayStyle { Flex, None }

    public interface IPanel
    {
        VisualElement visualTree { get; }

        VisualElement Pick(Vector2 point);
    }

    sealed class Panel : IPanel
    {
        public VisualElement visualTree { get; } = new VisualElement();
        public VisualElement Pressed;

        public VisualElement Pick(Vector2 point) => visualTree.Descendants().LastOrDefault(element => element.worldBound is var bound
            && point.x >= bound.x && point.x < bound.x + bound.width && point.y >= bound.y && point.y < bound.y + bound.height);
    }

    public static class RuntimePanelUtils
    {
        public static Vector2 ScreenToPanel(IPanel panel, Vector2 screenPosition) => new Vector2(screenPosition.x / 2, screenPosition.y / 2);
    }

    public class EventBase : IDisposable
    {
        internal Vector2 Position;

        public void Dispose() { }
    }

    public class PointerEventBase<T> : EventBase where T : EventBase, new()
    {
        public static T GetPooled(Event systemEvent) => new T { Position = systemEvent.mousePosition };
    }

    public sealed class PointerDownEvent : PointerEventBase<PointerDownEvent> { }

    public sealed class PointerMoveEvent : PointerEventBase<PointerMoveEvent> { }

    public sealed class PointerUpEvent : PointerEventBase<PointerUpEvent> { }

    public sealed class KeyDownEvent : EventBase
    {
        public static KeyDownEvent GetPooled(char c, KeyCode keyCode, EventModifiers modifiers) => new KeyDownEvent();
    }

    /// <summary>It is also its own hierarchy and its own resolved style.</summary>
    public class VisualElement
    {
        readonly List<VisualElement> children = new List<VisualElement>();

        public string name;
        public Rect worldBound;
        public DisplayStyle display;
        public bool visible = true, enabledInHierarchy = true, focusable;

        public VisualElement parent { get; private set; }
        public VisualElement hierarchy => this;
        public VisualElement resolvedStyle => this;
        public IPanel panel => UnityDouble.Native.State<Panel>();

        public IEnumerable<VisualElement> Children() => children;
        public bool ClassListContains(string cls) => cls == "unity-base-field" && this is TextField;
        public void Focus() { }
        public void Blur() { }

        public void Add(VisualElement child)
        {
            child.parent = this;
            children.Add(child);
        }

        /// <summary>Like Clickable, a button needs both the press and the release.</summary>
        public void SendEvent(EventBase sent)
        {
            var (own, under) = ((Panel)panel, panel.Pick(sent.Position));
            if (sent is PointerDownEvent)
                own.Pressed = under;
            if (sent is PointerUpEvent && under == own.Pressed)
                (under as Button)?.clicked?.Invoke();
        }

        internal IEnumerable<VisualElement> Descendants() =>
            children.Where(child => child.display != DisplayStyle.None).SelectMany(child => child.Descendants().Prepend(child));
    }

    public class TextElement : VisualElement
    {
        public string text;
    }

    public class Button : TextElement
    {
        public Action clicked;
    }

    public class TextField : VisualElement
    {
        public string value = "";
        public int maxLength = -1;
        public bool isReadOnly, isPasswordField;
    }

    public class Slider : VisualElement { }

    public class SliderInt : VisualElement { }

    public partial class PanelSettings : ScriptableObject
    {
        public float sortingOrder => 0;
        public RenderTexture targetTexture => null;
    }

    public partial class UIDocument : MonoBehaviour
    {
        public PanelSettings panelSettings { get; set; }
        public UIDocument parentUI => null;
        public VisualElement rootVisualElement => UnityDouble.Native.State<Panel>().visualTree;
    }
}
