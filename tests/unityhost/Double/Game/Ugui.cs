using System;
using System.Collections.Generic;
using System.Linq;
using UnityEngine.EventSystems;
using UnityEngine.UI;

namespace UnityEngine
{
    public partial class Canvas
    {
        public bool isRootCanvas => transform.Lineage().Count(level => level.GetComponent<Canvas>() != null) == 1;
    }

    public partial class Camera
    {
        public Vector3 WorldToScreenPoint(Vector3 position) => throw new NotSupportedException("The double has only overlay canvases.");
    }

    public partial class RectTransform
    {
        /// <summary>Knows neither rotation nor scale.</summary>
        public void GetWorldCorners(Vector3[] corners)
        {
            var left = Lineage().Sum(level => level.localPosition.x) - rect.width * pivot.x;
            var bottom = Lineage().Sum(level => level.localPosition.y) - rect.height * pivot.y;
            for (var i = 0; i < 4; i++)
                corners[i] = new Vector3(left + (i < 2 ? 0 : rect.width), bottom + (i is 1 or 2 ? rect.height : 0), 0);
        }
    }
}

namespace UnityEngine.EventSystems
{
    public interface IPointerEnterHandler { void OnPointerEnter(PointerEventData data); }
    public interface IPointerExitHandler { void OnPointerExit(PointerEventData data); }
    public interface IPointerDownHandler { void OnPointerDown(PointerEventData data); }
    public interface IPointerUpHandler { void OnPointerUp(PointerEventData data); }
    public interface IPointerClickHandler { void OnPointerClick(PointerEventData data); }
    public interface IInitializePotentialDragHandler { void OnInitializePotentialDrag(PointerEventData data); }
    public interface IBeginDragHandler { void OnBeginDrag(PointerEventData data); }
    public interface IDragHandler { void OnDrag(PointerEventData data); }
    public interface IEndDragHandler { void OnEndDrag(PointerEventData data); }
    public interface IDropHandler { void OnDrop(PointerEventData data); }
    public interface ISelectHandler { }

    public struct RaycastResult
    {
        public GameObject gameObject;
        public BaseRaycaster module;
    }

    public class PointerEventData
    {
        public int pointerId, clickCount;
        public float clickTime;
        public bool eligibleForClick, dragging, useDragThreshold;
        public Vector2 position, delta, pressPosition;
        public RaycastResult pointerCurrentRaycast, pointerPressRaycast;
        public GameObject pointerEnter, pointerPress, rawPointerPress, pointerClick, pointerDrag;
        public List<GameObject> hovered = new List<GameObject>();

        public PointerEventData(EventSystem eventSystem) { }
    }

    public static class ExecuteEvents
    {
        public static readonly Action<IPointerEnterHandler, PointerEventData> pointerEnterHandler = (handler, data) => handler.OnPointerEnter(data);
        public static readonly Action<IPointerExitHandler, PointerEventData> pointerExitHandler = (handler, data) => handler.OnPointerExit(data);
        public static readonly Action<IPointerDownHandler, PointerEventData> pointerDownHandler = (handler, data) => handler.OnPointerDown(data);
        public static readonly Action<IPointerUpHandler, PointerEventData> pointerUpHandler = (handler, data) => handler.OnPointerUp(data);
        public static readonly Action<IPointerClickHandler, PointerEventData> pointerClickHandler = (handler, data) => handler.OnPointerClick(data);
        public static readonly Action<IInitializePotentialDragHandler, PointerEventData> initializePotentialDrag = (handler, data) => handler.OnInitializePotentialDrag(data);
        public static readonly Action<IBeginDragHandler, PointerEventData> beginDragHandler = (handler, data) => handler.OnBeginDrag(data);
        public static readonly Action<IDragHandler, PointerEventData> dragHandler = (handler, data) => handler.OnDrag(data);
        public static readonly Action<IEndDragHandler, PointerEventData> endDragHandler = (handler, data) => handler.OnEndDrag(data);
        public static readonly Action<IDropHandler, PointerEventData> dropHandler = (handler, data) => handler.OnDrop(data);

        public static bool Execute<T>(GameObject target, PointerEventData data, Action<T, PointerEventData> send)
        {
            var handlers = Handlers<T>(target);
            foreach (var handler in handlers)
                UnityDouble.Domain.Raise(send, handler, data);
            return handlers.Length > 0;
        }

        public static GameObject ExecuteHierarchy<T>(GameObject root, PointerEventData data, Action<T, PointerEventData> send)
        {
            var receiver = GetEventHandler<T>(root);
            Execute(receiver, data, send);
            return receiver;
        }

        public static GameObject GetEventHandler<T>(GameObject root) =>
            root == null ? null : root.transform.Lineage().Select(level => level.gameObject).FirstOrDefault(level => Handlers<T>(level).Length > 0);

        static T[] Handlers<T>(GameObject target) => target == null || !target.activeInHierarchy ? new T[0] : target.GetComponents<T>();
    }

    public partial class EventSystem
    {
        public static EventSystem current => Resources.FindObjectsOfTypeAll<EventSystem>().FirstOrDefault(system => system.isActiveAndEnabled);

        public GameObject currentSelectedGameObject => null;

        public void SetSelectedGameObject(GameObject selected, PointerEventData pointer) { }

        /// <summary>What was made later is in front. Like GraphicRaycaster, it hits nothing outside Screen.</summary>
        public void RaycastAll(PointerEventData data, List<RaycastResult> results)
        {
            var (point, corners) = (data.position, new Vector3[4]);
            foreach (var graphic in Resources.FindObjectsOfTypeAll<Graphic>().Where(graphic => graphic.isActiveAndEnabled && graphic.raycastTarget).Reverse())
            {
                ((RectTransform)graphic.transform).GetWorldCorners(corners);
                var raycaster = graphic.transform.Lineage().Last().GetComponent<GraphicRaycaster>();
                if (point.x >= corners[0].x && point.x <= Math.Min(corners[2].x, Screen.width) && point.y >= corners[0].y && point.y <= Math.Min(corners[2].y, Screen.height))
                    results.Add(new RaycastResult { gameObject = graphic.gameObject, module = raycaster });
            }
        }
    }
}

namespace UnityEngine.UI
{
    public partial class Selectable : IPointerDownHandler, ISelectHandler
    {
        public bool IsInteractable() => interactable;
        public void OnPointerDown(PointerEventData data) { }
    }

    public partial class InputField
    {
        public enum InputType { Standard, AutoCorrect, Password }

        public InputType inputType { get => Get<InputType>("m_InputType"); set => Set("m_InputType", value); }
        public Action<string> onSubmit { get; set; }

        public void ProcessEvent(Event e) => text += characterLimit == 0 || text.Length < characterLimit ? $"{e.character}" : "";
        public void ForceLabelUpdate() { }
        public void DeactivateInputField() { }
    }
}

namespace TMPro
{
    public partial class TMP_InputField
    {
        public enum InputType { Standard, AutoCorrect, Password }

        public InputType inputType { get => Get<InputType>("m_InputType"); set => Set("m_InputType", value); }
        public Action<string> onSubmit { get; set; }

        public void ProcessEvent(UnityEngine.Event e) => text += e.character;
        public void ForceLabelUpdate() { }
        public void DeactivateInputField() { }
    }
}
