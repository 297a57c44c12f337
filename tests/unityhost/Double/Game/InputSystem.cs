using System;
using System.Collections.Generic;
using System.Linq;
using UnityEngine.InputSystem.LowLevel;

// The Input System in an Editor without focus: events reach the game only with both focus settings changed.
namespace UnityEngine.InputSystem
{
    public enum TouchPhase { None, Began, Moved, Ended }

    public enum InputActionPhase { Disabled, Waiting, Started, Performed }

    public partial class InputSettings
    {
        public enum BackgroundBehavior { ResetAndDisableNonBackgroundDevices, ResetAndDisableAllDevices, IgnoreFocus }

        public enum EditorInputBehaviorInPlayMode { PointersAndKeyboardsRespectGameViewFocus, AllDevicesRespectGameViewFocus, AllDeviceInputAlwaysGoesToGameView }

        public BackgroundBehavior backgroundBehavior;
        public EditorInputBehaviorInPlayMode editorInputBehaviorInPlayMode;
    }

    public abstract class InputControl
    {
        public string name;
        public InputDevice device;

        public abstract Type valueType { get; }

        public bool CheckStateIsAtDefault() => !device.State.ContainsKey(this);
    }

    public class InputControl<T> : InputControl where T : struct
    {
        public override Type valueType => typeof(T);

        public T ReadValue() => device.State.TryGetValue(this, out var value) ? (T)value : default;

        public void WriteValueIntoEvent(T value, InputEventPtr eventPtr)
        {
            if (!value.Equals(default(T)))
                eventPtr.State[this] = value;
        }
    }

    public class InputDevice
    {
        internal Dictionary<InputControl, object> State = new Dictionary<InputControl, object>();
        internal bool Enabled;

        public string layout;
        public List<InputControl> children = new List<InputControl>();

        public bool added => InputSystem.devices.Contains(this);

        public InputControl TryGetChildControl(string path) => children.Find(child => child.name.Equals(path, StringComparison.OrdinalIgnoreCase));
    }

    public class Touchscreen : InputDevice
    {
        public TouchState primaryTouch;
    }

    public struct InputBinding
    {
        public string effectivePath, name;
        public bool isComposite, isPartOfComposite;
    }

    public class InputActionMap
    {
        public string name;
    }

    /// <summary>It is performed while a bound control of one of the player's devices is actuated.</summary>
    public class InputAction
    {
        public string name;
        public InputActionMap actionMap;
        public List<InputBinding> bindings = new List<InputBinding>();

        public bool triggered => false;
        public InputActionPhase phase => activeControl == null ? InputActionPhase.Waiting : InputActionPhase.Performed;

        public InputControl activeControl => PlayerInput.all.SelectMany(player => player.devices).SelectMany(device => device.State.Keys)
            .FirstOrDefault(control => bindings.Exists(binding => binding.effectivePath == $"<{control.device.layout}>/{control.name}"));

        public void Enable() => InputSystem.Actions.Add(this);
    }

    public partial class PlayerInput
    {
        public static List<PlayerInput> all { get; } = new List<PlayerInput>();

        public Users.InputUser user { get; } = new Users.InputUser();
        public List<InputDevice> devices => user.Paired;
        public object actions => InputSystem.Actions;
        public string currentControlScheme { get; private set; }

        public bool SwitchCurrentControlScheme(params InputDevice[] devices)
        {
            SwitchCurrentControlScheme(devices[0].layout, devices);
            return true;
        }

        public void SwitchCurrentControlScheme(string controlScheme, params InputDevice[] devices) => (currentControlScheme, user.Paired) = (controlScheme, devices.ToList());
    }

    public static class InputSystem
    {
        static readonly List<(InputDevice device, Action apply)> queued = new List<(InputDevice, Action)>();
        static readonly Dictionary<string, (string buttons, string vectors)> Layouts = new Dictionary<string, (string, string)>
        {
            ["Keyboard"] = ("w a s d space leftShift", ""),
            ["Mouse"] = ("leftButton rightButton", "position delta scroll"),
            ["Gamepad"] = ("buttonSouth dpad/up dpad/left", "leftStick"),
            ["Touchscreen"] = ("", ""),
        };

        internal static readonly List<InputAction> Actions = new List<InputAction>();

        public static event Action onBeforeUpdate, onAfterUpdate;

        public static InputSettings settings => UnityDouble.Native.State<InputSettings>();
        public static List<InputDevice> devices => UnityDouble.Native.State<List<InputDevice>>();

        public static InputDevice AddDevice(string layout, string name)
        {
            var device = layout == "Touchscreen" ? new Touchscreen() : new InputDevice();
            device.layout = layout;
            device.children.AddRange(Layouts[layout].buttons.Split(' ').Select(each => new InputControl<float> { name = each, device = device }));
            device.children.AddRange(Layouts[layout].vectors.Split(' ').Select(each => new InputControl<Vector2> { name = each, device = device }));
            devices.Add(device);
            return device;
        }

        public static void EnableDevice(InputDevice device) => device.Enabled = true;
        public static void RemoveDevice(InputDevice device) => devices.Remove(device);
        public static List<InputAction> ListEnabledActions() => Actions.ToList();
        public static void QueueEvent(InputEventPtr eventPtr) => queued.Add((eventPtr.Device, () => eventPtr.Device.State = eventPtr.State));
        public static void QueueStateEvent(InputDevice device, TouchState state) => queued.Add((device, () => ((Touchscreen)device).primaryTouch = state));

        internal static void RunUpdate()
        {
            onBeforeUpdate?.Invoke();
            var ignoresFocus = settings.backgroundBehavior == InputSettings.BackgroundBehavior.IgnoreFocus
                && settings.editorInputBehaviorInPlayMode == InputSettings.EditorInputBehaviorInPlayMode.AllDeviceInputAlwaysGoesToGameView;
            foreach (var (_, apply) in queued.Where(each => ignoresFocus && each.device.Enabled))
                apply();
            queued.Clear();
            onAfterUpdate?.Invoke();
        }
    }
}

namespace UnityEngine.InputSystem.Users
{
    public class InputUser
    {
        internal List<InputDevice> Paired = new List<InputDevice>();

        public bool valid => true;

        public static void PerformPairingWithDevice(InputDevice device, InputUser user) => user.Paired.Add(device);
        public void UnpairDevices() => Paired.Clear();
    }
}

namespace UnityEngine.InputSystem.LowLevel
{
    public enum InputUpdateType { Dynamic = 1, Fixed = 2, Manual = 16 }

    public static class InputState
    {
        public static InputUpdateType currentUpdateType => InputUpdateType.Dynamic;
    }

    public struct TouchState
    {
        public int touchId;
        public TouchPhase phase;
        public Vector2 position;
        public float pressure;
    }

    public struct InputEventPtr
    {
        internal InputDevice Device;
        internal Dictionary<InputControl, object> State;
    }

    public static class StateEvent
    {
        public static IDisposable FromDefaultStateFor(InputDevice device, out InputEventPtr eventPtr)
        {
            eventPtr = new InputEventPtr { Device = device, State = new Dictionary<InputControl, object>() };
            return null;
        }
    }
}
