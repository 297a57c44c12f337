using System.Collections.Generic;
using System.Linq;
using UnityEditor;
using UnityEngine;
using UnityEngine.EventSystems;
using UnityEngine.UI;

namespace UnityCli.Editor
{
    /// <summary>What uGUI shows, and what its raycast hits. Points are pixels from the top left, as in a screenshot.</summary>
    static class UguiPrimitives
    {
        [Primitive("ugui.list")]
        static object List(Args args, Turn turn)
        {
            _ = GameSession.Held;
            var rows = new List<object>();
            var canvases = Resources.FindObjectsOfTypeAll<Canvas>().Where(canvas => !EditorUtility.IsPersistent(canvas) && canvas.isActiveAndEnabled);
            foreach (var canvas in canvases.Where(canvas => canvas.isRootCanvas))
                Collect(canvas.transform, CameraOf(canvas), false, turn, rows);
            return rows;
        }

        /// <summary>For each point the topmost object, with the ids of it and its ancestors, through which events bubble.</summary>
        [Primitive("ugui.hit")]
        static object Hit(Args args, Turn turn)
        {
            _ = GameSession.Held;
            var hits = args.Objects("points").Select(point => Raycast(Position(point))).Select(hit => hit.gameObject == null ? null : new
            {
                path = GamePrimitives.PathOf(hit.gameObject.transform, turn),
                chain = Ancestry(hit.gameObject.transform),
                isGraphic = hit.module is GraphicRaycaster,
            });
            return EventSystem.current == null ? null : hits.ToList();
        }

        [Primitive("ugui.pointer")]
        static object Point(Args args, Turn turn) => GameSession.Held.State<UguiPointer>().Send(args.String("phase"), Position(args));

        [Primitive("ugui.type")]
        static object Type(Args args, Turn turn)
        {
            _ = GameSession.Held;
            return TextComponents.FieldOn((GameObject)args.Target()).Type(args.String("text"), args.Bool("submit"));
        }

        public static RaycastResult Raycast(Vector2 position)
        {
            var hits = new List<RaycastResult>();
            if (EventSystem.current != null)
                EventSystem.current.RaycastAll(new PointerEventData(EventSystem.current) { position = position }, hits);
            return hits.Find(hit => hit.gameObject != null);
        }

        static Vector2 Position(Args point) => new Vector2((float)Args.ToDouble(point["x"]), Screen.height - (float)Args.ToDouble(point["y"]));

        static Camera CameraOf(Canvas canvas) => canvas.renderMode == RenderMode.ScreenSpaceOverlay ? null
            : canvas.worldCamera == null && canvas.renderMode == RenderMode.WorldSpace ? Camera.main : canvas.worldCamera;

        static void Collect(Transform transform, Camera camera, bool inControl, Turn turn, List<object> rows)
        {
            var owner = transform.gameObject;
            if (!owner.activeInHierarchy || owner.GetComponents<Canvas>().Any(canvas => !canvas.enabled))
                return;
            var scripts = Enabled(owner);
            var control = scripts.OfType<Selectable>().FirstOrDefault();
            var clicked = scripts.Find(script => script is IPointerClickHandler or IPointerDownHandler);
            var dragged = scripts.Find(script => script is IDragHandler);
            var dropped = scripts.Find(script => script is IDropHandler);
            var label = inControl ? null : scripts.Find(script => !string.IsNullOrEmpty(TextComponents.Shown(script)));
            if ((control ?? clicked ?? dragged ?? dropped ?? label) is { } main && transform is RectTransform area)
            {
                var field = TextComponents.FieldOn(owner);
                rows.Add(new
                {
                    id = owner.Id(),
                    path = GamePrimitives.PathOf(transform, turn),
                    type = main.GetType().Name,
                    text = field?.Shown ?? (control != null ? Caption(transform) : TextComponents.Shown(label)),
                    corners = Corners(area, camera),
                    interactable = control == null || control.IsInteractable(),
                    can = new { click = clicked != null, type = field is { ReadOnly: false }, drag = dragged != null, drop = dropped != null },
                });
            }
            for (var i = 0; i < transform.childCount; i++)
                Collect(transform.GetChild(i), camera, inControl || control != null, turn, rows);
        }

        static List<MonoBehaviour> Enabled(GameObject owner) =>
            owner.GetComponents<MonoBehaviour>().Where(script => script != null && script.isActiveAndEnabled).ToList();

        static string Caption(Transform control) => Objects.Subtree(control)
            .SelectMany(level => Enabled(level.gameObject)).Select(TextComponents.Shown).FirstOrDefault(text => !string.IsNullOrEmpty(text));

        /// <summary>None for what is behind its camera, which would be projected to the wrong place.</summary>
        static IEnumerable<float[]> Corners(RectTransform area, Camera camera)
        {
            var corners = new Vector3[4];
            area.GetWorldCorners(corners);
            var points = corners.Select(corner => camera == null ? corner : camera.WorldToScreenPoint(corner)).ToList();
            return points.Where(point => camera == null || point.z > 0).Select(point => new[] { point.x, Screen.height - point.y });
        }

        static List<long> Ancestry(Transform transform)
        {
            var ids = new List<long>();
            for (var level = transform; level != null; level = level.parent)
                ids.Add(level.gameObject.Id());
            return ids;
        }
    }
}
