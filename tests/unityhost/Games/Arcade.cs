using System;
using System.Collections.Generic;
using System.Linq;
using TMPro;
using Unity.Profiling;
using UnityDouble;
using UnityEditor;
using UnityEditorInternal;
using UnityEngine;
using UnityEngine.EventSystems;
using UnityEngine.InputSystem;
using UnityEngine.LowLevel;
using UnityEngine.UI;
using Toolkit = UnityEngine.UIElements;

namespace Fixtures
{
    /// <summary>A game with a menu in each UI system and a hero who walks. It notes what reaches it.</summary>
    public class Arcade : MonoBehaviour
    {
        static readonly List<string> notes = new List<string>();
        static InputAction move;

        public int frames;
        public float walked;

        public static void Note(string what) => notes.Add(what);

        void Update()
        {
            frames++;
            walked += move?.activeControl == null ? 0 : 6 * Time.deltaTime;
            var held = InputSystem.devices.SelectMany(device => device.children).Where(control => !control.CheckStateIsAtDefault())
                .Select(control => control is InputControl<Vector2> vector ? $"{control.name}={vector.ReadValue().x},{vector.ReadValue().y}" : control.name)
                .Concat(InputSystem.devices.OfType<Touchscreen>().Select(screen => screen.primaryTouch).Select(touch => $"{touch.phase}={touch.position.x},{touch.position.y}"));
            if (held.Any())
                Note(string.Join("+", held));
        }

        [HostCommand("arcade.notes")]
        static string TakeNotes(string _)
        {
            var taken = string.Join(" ", notes);
            notes.Clear();
            return taken;
        }

        /// <summary>All that a call may change for a while.</summary>
        [HostCommand("arcade.settings")]
        static string Settings(string _) => string.Join(" ", Time.captureDeltaTime, Application.runInBackground, EditorApplication.isPaused,
            InputSystem.settings.backgroundBehavior, InputSystem.settings.editorInputBehaviorInPlayMode, InputSystem.devices.Count,
            PlayerLoop.GetCurrentPlayerLoop().subSystemList[0].subSystemList.Length, ProfilerDriver.enabled, ProfilerDriver.profileEditor, ProfilerRecorder.Undisposed);

        [HostCommand("arcade.player")]
        static string Player(string _) => $"{PlayerInput.all[0].currentControlScheme} {PlayerInput.all[0].devices.Count}";

        [HostCommand("arcade.build")]
        static string Build(string _)
        {
            new GameObject("Hero").AddComponent<Arcade>();
            new GameObject("Events").AddComponent<EventSystem>();
            var canvas = Area<Canvas>("Menu", null, 0, 0, 800, 600).transform;
            canvas.GetComponent<Canvas>().renderMode = RenderMode.ScreenSpaceOverlay;
            canvas.gameObject.AddComponent<GraphicRaycaster>();
            Area<Text>("Label", Control<Listener>("Start", canvas, 0, 500).transform, 0, 0, 100, 50).text = "<b>Play</b>";
            Control<Listener>("Shop", canvas, 200, 500);
            Area<Image>("Curtain", canvas, 190, 490, 120, 70);
            Control<Listener>("Peeking", canvas, 400, 500);
            Area<Image>("Badge", canvas, 420, 500, 80, 50);
            Control<Selectable>("Locked", canvas, 600, 500).interactable = false;
            Control<Listener>("Away", canvas, 900, 500);
            Control<Listener>("Hidden", canvas, 0, 500).gameObject.SetActive(false);
            var name = Control<InputField>("Name", canvas, 0, 400);
            (name.text, name.characterLimit, name.onSubmit) = ("old", 5, text => Note($"submit:{text}"));
            Control<TMP_InputField>("Secret", canvas, 200, 400).inputType = TMP_InputField.InputType.Password;
            Area<TextMeshProUGUI>("Score", canvas, 400, 400, 100, 50).text = "Score: 0";
            foreach (var (label, x) in new[] { ("Slot", 200), ("Slot", 400), ("Sword", 0), ("Broken", 600) })
                Control<Listener>(label, canvas, x, 300);
            BuildToolkitMenu();
            return "";
        }

        /// <summary>They are static, so they are made again after each reload.</summary>
        [InitializeOnLoadMethod]
        static void BindActions()
        {
            move = Action("Move", "<Gamepad>/leftStick", "WASD", "up:<Keyboard>/w", "down:<Keyboard>/s", "left:<Keyboard>/a", "right:<Keyboard>/d");
            Action("Jump", "<Keyboard>/space", "<Gamepad>/buttonSouth");
            Action("Aim", "<Pointer>/rightButton");
            PlayerInput.all.Add(new PlayerInput());
            PlayerInput.all[0].SwitchCurrentControlScheme("Own", InputSystem.devices.FirstOrDefault() ?? InputSystem.AddDevice("Gamepad", "Real"));
        }

        static void BuildToolkitMenu()
        {
            var document = new GameObject("Hud").AddComponent<Toolkit.UIDocument>();
            document.panelSettings = ScriptableObject.CreateInstance<Toolkit.PanelSettings>();
            var root = document.rootVisualElement;
            root.Add(new Toolkit.Button { name = "quit", text = "Leave", worldBound = new Rect(0, 250, 50, 25), clicked = () => Note("quit") });
            root.Add(new Toolkit.Button { name = "help", worldBound = new Rect(100, 250, 50, 25) });
            root.Add(new Toolkit.VisualElement { name = "veil", worldBound = new Rect(100, 250, 50, 25) });
            root.Add(new Toolkit.TextField { name = "chat", worldBound = new Rect(200, 250, 50, 25) });
            root.Add(new Toolkit.Button { name = "under", worldBound = new Rect(100, 25, 50, 25) });
        }

        static InputAction Action(string name, params string[] bindings)
        {
            var action = new InputAction { name = name, actionMap = new InputActionMap { name = "Player" } };
            action.bindings.AddRange(bindings.Select(binding => binding.Split(':')).Select(words => new InputBinding
            {
                name = words.Length == 2 ? words[0] : null, effectivePath = words.Last(), isPartOfComposite = words.Length == 2, isComposite = !words.Last().Contains("/"),
            }));
            action.Enable();
            return action;
        }

        static T Control<T>(string name, Transform parent, float x, float y) where T : Component =>
            Area<Image>(name, parent, x, y, 100, 50).gameObject.AddComponent<T>();

        static T Area<T>(string name, Transform parent, float x, float y, float width, float height) where T : Component
        {
            var part = new GameObject(name).AddComponent<T>();
            var area = (RectTransform)part.transform;
            area.SetParent(parent, false);
            area.anchorMin = area.anchorMax = area.pivot = Vector2.zero;
            (area.anchoredPosition, area.sizeDelta) = (new Vector2(x, y), new Vector2(width, height));
            return part;
        }
    }

    public class Listener : Selectable, IPointerEnterHandler, IPointerExitHandler, IPointerDownHandler, IPointerUpHandler, IPointerClickHandler,
        IBeginDragHandler, IDragHandler, IEndDragHandler, IDropHandler
    {
        public void OnPointerEnter(PointerEventData data) => Note("enter");
        public void OnPointerExit(PointerEventData data) => Note("exit");
        public new void OnPointerDown(PointerEventData data) => Note("down");
        public void OnPointerUp(PointerEventData data) => Note("up");
        public void OnPointerClick(PointerEventData data) => Note(name == "Broken" ? throw new InvalidOperationException("No coins") : "click");
        public void OnBeginDrag(PointerEventData data) => Note("begin");
        public void OnDrag(PointerEventData data) => Note($"by{data.delta.x}");
        public void OnEndDrag(PointerEventData data) => Note("end");
        public void OnDrop(PointerEventData data) => Note($"got{data.pointerDrag.name}");

        void Note(string what) => Arcade.Note($"{name}.{what}");
    }
}
