using System.Collections.Generic;
using System.Linq;
using UnityEditor;
using UnityEngine;
using UnityEngine.UIElements;

namespace UnityCli.Editor
{
    /// <summary>The same primitives as uGUI's, for the UIDocuments that draw on the screen.</summary>
    sealed class ToolkitPrimitives
    {
        const int WorldSpace = 1;

        readonly Dictionary<VisualElement, int> ids = new Dictionary<VisualElement, int>();
        IPanel pressed;
        Vector2 last;

        public ToolkitPrimitives() => GameSession.Held.OnEnd(() =>
        {
            // A call that is cut short lets go outside everything, so that nothing is clicked.
            if (pressed?.visualTree?.panel != null)
                Send("up", new Vector2(-1e5f, -1e5f));
        });

        static ToolkitPrimitives Current => GameSession.Held.State<ToolkitPrimitives>();

        [Primitive("toolkit.list")]
        static object List(Args args, Turn turn)
        {
            var (rows, documents) = (new List<object>(), Documents());
            foreach (var document in documents.Where(document => document.parentUI == null))
                Current.Collect(document.rootVisualElement, GamePrimitives.PathOf(document.transform, turn), rows);
            return rows;
        }

        [Primitive("toolkit.hit")]
        static object Hit(Args args, Turn turn)
        {
            var documents = Documents();
            return args.Objects("points").Select(point => Pick(documents, Position(point))).Select(hit => hit == null ? null : new
            {
                path = PathOf(hit, documents, turn),
                chain = Ancestry(hit).Select(Current.IdOf).ToList(),
            }).ToList();
        }

        [Primitive("toolkit.pointer")]
        static object Point(Args args, Turn turn)
        {
            var position = Position(args);
            var under = Pick(Documents(), position);
            if (args.String("phase") == "down")
                (Current.pressed, Current.last) = (under?.panel, position);
            if (Current.pressed != null)
                Current.Send(args.String("phase"), position);
            return under == null ? null : (object)Current.IdOf(Ancestry(under).FirstOrDefault(IsControl) ?? under);
        }

        [Primitive("toolkit.type")]
        static object Type(Args args, Turn turn)
        {
            var field = (TextField)Current.ids.First(pair => pair.Value == args.Int("id")).Key;
            var text = args.String("text");
            field.Focus();
            field.value = field.maxLength >= 0 && text.Length > field.maxLength ? text.Substring(0, field.maxLength) : text;
            var typed = new { text = TextOf(field), whole = field.value == text };
            if (args.Bool("submit"))
            {
                using (var enter = KeyDownEvent.GetPooled('\0', KeyCode.Return, EventModifiers.None))
                    field.SendEvent(enter);
                field.Blur();
            }
            return typed;
        }

        void Send(string phase, Vector2 position)
        {
            var panel = pressed;
            var point = RuntimePanelUtils.ScreenToPanel(panel, position);
            var type = phase switch { "down" => EventType.MouseDown, "move" => EventType.MouseDrag, _ => EventType.MouseUp };
            var mouse = new Event { type = type, mousePosition = point, delta = point - RuntimePanelUtils.ScreenToPanel(panel, last), clickCount = 1 };
            (pressed, last) = (phase == "up" ? null : panel, position);
            using EventBase sent = phase switch
            {
                "down" => PointerDownEvent.GetPooled(mouse),
                "move" => PointerMoveEvent.GetPooled(mouse),
                _ => PointerUpEvent.GetPooled(mouse),
            };
            panel.visualTree.SendEvent(sent);
        }

        void Collect(VisualElement element, List<object[]> above, List<object> rows)
        {
            if (element.resolvedStyle.display == DisplayStyle.None)
                return;
            var isControl = IsControl(element);
            var path = isControl || element is TextElement || IsNamed(element) ? above.Append(StepOf(element)).ToList() : above;
            if (element.visible && path != above)
            {
                rows.Add(new
                {
                    id = IdOf(element),
                    path,
                    type = element.GetType().Name,
                    text = TextOf(element),
                    corners = Corners(element),
                    interactable = element.enabledInHierarchy,
                    can = new { click = isControl || element.focusable, type = element is TextField { isReadOnly: false }, drag = element is Slider or SliderInt },
                });
            }
            if (isControl)
                return;
            foreach (var child in element.hierarchy.Children())
                Collect(child, path, rows);
        }

        int IdOf(VisualElement element) => ids.TryGetValue(element, out var id) ? id : ids[element] = ids.Count + 1;

        /// <summary>Those in front come first.</summary>
        static List<UIDocument> Documents() => Resources.FindObjectsOfTypeAll<UIDocument>()
            .Where(document => document.isActiveAndEnabled && document.rootVisualElement?.panel != null && DrawsOnScreen(document.panelSettings))
            .OrderByDescending(document => document.panelSettings.sortingOrder).ToList();

        static bool DrawsOnScreen(PanelSettings settings)
        {
            if (settings == null || settings.targetTexture != null)
                return false;
            using var serialized = new SerializedObject(settings);
            return serialized.FindProperty("m_RenderMode")?.intValue != WorldSpace;
        }

        static VisualElement Pick(List<UIDocument> documents, Vector2 position) => documents.Select(document => document.rootVisualElement.panel)
            .Select(panel => panel.Pick(RuntimePanelUtils.ScreenToPanel(panel, position))).FirstOrDefault(hit => hit != null);

        static Vector2 Position(Args point) => new Vector2((float)Args.ToDouble(point["x"]), (float)Args.ToDouble(point["y"]));

        /// <summary>ScreenToPanel has no inverse, so its scale is measured at two points.</summary>
        static float[][] Corners(VisualElement element)
        {
            var origin = RuntimePanelUtils.ScreenToPanel(element.panel, Vector2.zero);
            var scale = 100 / (RuntimePanelUtils.ScreenToPanel(element.panel, new Vector2(100, 0)).x - origin.x);
            var bound = element.worldBound;
            var (x, y) = ((bound.x - origin.x) * scale, (bound.y - origin.y) * scale);
            var isLaidOut = !float.IsNaN(x + y + bound.width + bound.height);
            return isLaidOut ? new[] { new[] { x, y }, new[] { x + bound.width * scale, y + bound.height * scale } } : new float[0][];
        }

        static string TextOf(VisualElement element) => element switch
        {
            TextField field => field.isPasswordField ? new string('*', field.value?.Length ?? 0) : field.value,
            TextElement label => label.text,
            _ when IsControl(element) => Caption(element),
            _ => null,
        };

        static string Caption(VisualElement element) =>
            element.hierarchy.Children().Select(child => (child as TextElement)?.text ?? Caption(child)).FirstOrDefault(text => !string.IsNullOrEmpty(text));

        static bool IsControl(VisualElement element) => element is Button || element.ClassListContains("unity-base-field");

        /// <summary>Unity names the parts of its own controls, and each document's root.</summary>
        static bool IsNamed(VisualElement element) =>
            !string.IsNullOrEmpty(element.name) && !element.name.StartsWith("unity-") && !element.ClassListContains("unity-ui-document__root");

        static object[] StepOf(VisualElement element) => new object[] { IsNamed(element) ? element.name : element.GetType().Name, null };

        static IEnumerable<VisualElement> Ancestry(VisualElement element)
        {
            for (var level = element; level != null; level = level.hierarchy.parent)
                yield return level;
        }

        static List<object[]> PathOf(VisualElement element, List<UIDocument> documents, Turn turn)
        {
            var levels = Ancestry(element).Reverse().ToList();
            var owner = documents.Find(document => document.parentUI == null && levels.Contains(document.rootVisualElement));
            var inside = levels.SkipWhile(level => owner != null && level != owner.rootVisualElement).Where(level => level == element || IsNamed(level));
            return GamePrimitives.PathOf(owner == null ? null : owner.transform, turn).Concat(inside.Select(StepOf)).ToList();
        }
    }
}
