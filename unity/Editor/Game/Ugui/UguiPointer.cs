using System.Collections.Generic;
using System.Linq;
using UnityEngine;
using UnityEngine.EventSystems;

namespace UnityCli.Editor
{
    /// <summary>
    /// A left mouse button that sends uGUI's events in the order of its input modules. Those do nothing in an unfocused
    /// Editor, and this works with either input back end.
    /// </summary>
    sealed class UguiPointer
    {
        readonly PointerEventData data = new PointerEventData(EventSystem.current) { pointerId = -1 };

        public UguiPointer() => GameSession.Held.OnEnd(() =>
        {
            // A call that is cut short lets go, and neither clicks nor drops.
            data.pointerCurrentRaycast = default;
            Release();
        });

        /// <returns>The id of the object that took the event, if any did.</returns>
        public object Send(string phase, Vector2 position)
        {
            data.delta = phase == "down" ? Vector2.zero : position - data.position;
            data.position = position;
            data.pointerCurrentRaycast = UguiPrimitives.Raycast(position);
            Hover(data.pointerCurrentRaycast.gameObject);
            var receiver = phase switch { "down" => Press(), "move" => Drag(), _ => Release() };
            // Its handler may have destroyed it, and Unity's == would then take it for no receiver.
            return receiver is null ? null : (object)receiver.Id();
        }

        GameObject Press()
        {
            var under = data.pointerCurrentRaycast.gameObject;
            (data.eligibleForClick, data.dragging, data.useDragThreshold, data.clickCount) = (true, false, true, 1);
            (data.pressPosition, data.pointerPressRaycast, data.clickTime) = (data.position, data.pointerCurrentRaycast, Time.unscaledTime);
            if (ExecuteEvents.GetEventHandler<ISelectHandler>(under) != EventSystem.current.currentSelectedGameObject)
                EventSystem.current.SetSelectedGameObject(null, data);
            var pressed = ExecuteEvents.ExecuteHierarchy(under, data, ExecuteEvents.pointerDownHandler);
            data.pointerClick = ExecuteEvents.GetEventHandler<IPointerClickHandler>(under);
            data.pointerPress = pressed != null ? pressed : data.pointerClick;
            data.rawPointerPress = under;
            data.pointerDrag = ExecuteEvents.GetEventHandler<IDragHandler>(under);
            ExecuteEvents.Execute(data.pointerDrag, data, ExecuteEvents.initializePotentialDrag);
            return data.pointerPress;
        }

        GameObject Drag()
        {
            if (data.pointerDrag == null)
                return null;
            if (!data.dragging)
                ExecuteEvents.Execute(data.pointerDrag, data, ExecuteEvents.beginDragHandler);
            data.dragging = true;
            if (data.pointerPress != data.pointerDrag)
            {
                ExecuteEvents.Execute(data.pointerPress, data, ExecuteEvents.pointerUpHandler);
                (data.eligibleForClick, data.pointerPress, data.rawPointerPress) = (false, null, null);
            }
            ExecuteEvents.Execute(data.pointerDrag, data, ExecuteEvents.dragHandler);
            return data.pointerDrag;
        }

        /// <returns>What took the click or the drop. Null for a press whose click was lost.</returns>
        GameObject Release()
        {
            var under = data.pointerCurrentRaycast.gameObject;
            GameObject receiver = null;
            ExecuteEvents.Execute(data.pointerPress, data, ExecuteEvents.pointerUpHandler);
            if (data.pointerClick == null)
                receiver = data.pointerPress;
            else if (data.eligibleForClick && data.pointerClick == ExecuteEvents.GetEventHandler<IPointerClickHandler>(under))
                ExecuteEvents.Execute(receiver = data.pointerClick, data, ExecuteEvents.pointerClickHandler);
            if (data.dragging)
            {
                receiver = ExecuteEvents.ExecuteHierarchy(under, data, ExecuteEvents.dropHandler);
                ExecuteEvents.Execute(data.pointerDrag, data, ExecuteEvents.endDragHandler);
            }
            (data.eligibleForClick, data.dragging) = (false, false);
            data.pointerPress = data.rawPointerPress = data.pointerClick = data.pointerDrag = null;
            Hover(null);
            return receiver;
        }

        void Hover(GameObject under)
        {
            var entered = new List<GameObject>();
            for (var level = under == null ? null : under.transform; level != null; level = level.parent)
                entered.Add(level.gameObject);
            foreach (var left in data.hovered.Except(entered).ToList())
                ExecuteEvents.Execute(left, data, ExecuteEvents.pointerExitHandler);
            data.pointerEnter = under;
            foreach (var reached in entered.Except(data.hovered).ToList())
                ExecuteEvents.Execute(reached, data, ExecuteEvents.pointerEnterHandler);
            data.hovered = entered;
        }
    }
}
