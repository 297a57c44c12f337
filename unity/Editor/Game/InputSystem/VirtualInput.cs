using System;
using System.Collections.Generic;
using System.Linq;
using UnityEngine;
using UnityEngine.InputSystem;
using UnityEngine.InputSystem.LowLevel;
using TouchPhase = UnityEngine.InputSystem.TouchPhase;

namespace UnityCli.Editor
{
    /// <summary>
    /// Devices of our own, whose state is queued just before each of the game's input updates. It never calls
    /// InputSystem.Update, which would use up wasPressedThisFrame before any script has run.
    /// </summary>
    sealed class VirtualInput
    {
        readonly GameSession session = GameSession.Held;
        readonly Dictionary<string, InputDevice> devices = new Dictionary<string, InputDevice>();
        readonly Queue<TouchState> touches = new Queue<TouchState>();
        readonly SortedSet<string> responded = new SortedSet<string>();
        readonly PlayerPairing pairing = new PlayerPairing();
        List<(InputControl control, float[] value)> held = new List<(InputControl, float[])>();
        int touchId;
        bool delivered;

        public VirtualInput()
        {
            var settings = InputSystem.settings;
            session.Change(InputSettings.BackgroundBehavior.IgnoreFocus, settings.backgroundBehavior, value => settings.backgroundBehavior = value);
            session.Change(InputSettings.EditorInputBehaviorInPlayMode.AllDeviceInputAlwaysGoesToGameView,
                settings.editorInputBehaviorInPlayMode, value => settings.editorInputBehaviorInPlayMode = value);
            InputSystem.onBeforeUpdate += Queue;
            InputSystem.onAfterUpdate += Observe;
            session.OnEnd(() =>
            {
                InputSystem.onBeforeUpdate -= Queue;
                InputSystem.onAfterUpdate -= Observe;
                // Removing a device cancels the actions that it holds.
                foreach (var device in devices.Values)
                    InputSystem.RemoveDevice(device);
            });
            session.OnEnd(pairing.Restore);
        }

        static bool IsGameUpdate => InputState.currentUpdateType is InputUpdateType.Dynamic or InputUpdateType.Fixed or InputUpdateType.Manual;

        [Primitive("input.actions")]
        static object Actions(Args args, Turn turn) => InputSystem.ListEnabledActions().Select(action => new
        {
            name = NameOf(action),
            bindings = action.bindings.Select(binding => new { path = binding.effectivePath, binding.name, binding.isComposite, binding.isPartOfComposite }),
        }).ToList();

        /// <summary>Takes every control that is held from now on. All others are at rest.</summary>
        [Primitive("input.hold")]
        static object Hold(Args args, Turn turn)
        {
            var input = GameSession.Held.State<VirtualInput>();
            input.held = args.Objects("controls").Select(input.Resolve).ToList();
            input.pairing.Pair(args.Strings("pair").Select(input.Device).ToArray());
            input.delivered = false;
            input.responded.Clear();
            return null;
        }

        [Primitive("input.touch")]
        static object Touch(Args args, Turn turn)
        {
            var input = GameSession.Held.State<VirtualInput>();
            var (phase, point) = ((TouchPhase)Enum.Parse(typeof(TouchPhase), args.String("phase")), args.Floats("point"));
            input.Device("Touchscreen");
            input.touchId += phase == TouchPhase.Began ? 1 : 0;
            input.touches.Enqueue(new TouchState { touchId = input.touchId, phase = phase, position = new Vector2(point[0], point[1]), pressure = 1 });
            return null;
        }

        /// <summary>What the game has seen since the last `input.hold`.</summary>
        [Primitive("input.seen")]
        static object Seen(Args args, Turn turn)
        {
            var input = GameSession.Held.State<VirtualInput>();
            return new { input.delivered, actions = input.responded };
        }

        static string NameOf(InputAction action) => action.actionMap?.name is { Length: > 0 } map ? $"{map}/{action.name}" : action.name ?? "";

        InputDevice Device(string layout)
        {
            if (devices.TryGetValue(layout, out var device))
                return device;
            device = devices[layout] = InputSystem.AddDevice(layout, "UnityCli" + layout);
            // One that is added without focus starts disabled.
            InputSystem.EnableDevice(device);
            return device;
        }

        (InputControl, float[]) Resolve(Args given)
        {
            var (device, path, value) = (Device(given.String("device")), given.String("path"), given.Floats("value"));
            var control = device.TryGetChildControl(path) ?? throw PrimitiveException.NotFound(
                $"A {given.String("device")} has no control '{path}'.", new { control = path, controls = device.children.Select(child => child.name).ToList() });
            if (value.Length == 1 ? control is not InputControl<float> : control is not InputControl<Vector2>)
                throw PrimitiveException.Invalid($"'{path}' takes a {control.valueType.Name}, not {value.Length} number(s).");
            return (control, value);
        }

        void Queue()
        {
            if (!IsGameUpdate)
                return;
            foreach (var device in devices.Values.Where(device => device is not Touchscreen))
            {
                // An event replaces the whole state of its device.
                using var buffer = StateEvent.FromDefaultStateFor(device, out var state);
                foreach (var (control, value) in held.Where(each => each.control.device == device))
                {
                    (control as InputControl<float>)?.WriteValueIntoEvent(value[0], state);
                    (control as InputControl<Vector2>)?.WriteValueIntoEvent(new Vector2(value[0], value[1]), state);
                }
                InputSystem.QueueEvent(state);
            }
            while (touches.Count > 0)
                InputSystem.QueueStateEvent(devices["Touchscreen"], touches.Dequeue());
        }

        void Observe()
        {
            if (!IsGameUpdate)
                return;
            delivered |= held.All(each => each.value.All(part => part == 0) || !each.control.CheckStateIsAtDefault());
            foreach (var action in InputSystem.ListEnabledActions())
            {
                if ((action.triggered || action.phase is InputActionPhase.Started or InputActionPhase.Performed) && devices.ContainsValue(action.activeControl?.device))
                    responded.Add(NameOf(action));
            }
        }
    }
}
