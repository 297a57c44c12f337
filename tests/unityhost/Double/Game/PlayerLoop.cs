using System;
using System.Linq;
using UnityDouble;

namespace UnityDouble
{
    sealed class Clock
    {
        public float CaptureDeltaTime;
    }
}

namespace UnityEngine.PlayerLoop
{
    public struct PostLateUpdate { }
}

namespace UnityEngine.LowLevel
{
    public struct PlayerLoopSystem
    {
        public delegate void UpdateFunction();

        public Type type;
        public PlayerLoopSystem[] subSystemList;
        public UpdateFunction updateDelegate;
    }

    /// <summary>Has only the last phase. A loop is copied when it is got or set, so a change counts from the next frame.</summary>
    public static class PlayerLoop
    {
        static PlayerLoopSystem current = GetDefaultPlayerLoop();

        internal static bool IsRunning;

        public static PlayerLoopSystem GetDefaultPlayerLoop() => new PlayerLoopSystem
        {
            subSystemList = new[] { new PlayerLoopSystem { type = typeof(UnityEngine.PlayerLoop.PostLateUpdate), subSystemList = new PlayerLoopSystem[0] } },
        };

        public static PlayerLoopSystem GetCurrentPlayerLoop() => Copy(current);
        public static void SetPlayerLoop(PlayerLoopSystem loop) => current = Copy(loop);

        internal static void RunFrame(Action scripts)
        {
            var late = current.subSystemList[0].subSystemList;
            IsRunning = true;
            InputSystem.InputSystem.RunUpdate();
            Domain.Raise(scripts);
            Array.ForEach(late, system => Domain.Raise(system.updateDelegate));
            IsRunning = false;
            UnityEditorInternal.ProfilerDriver.EndFrame();
        }

        static PlayerLoopSystem Copy(PlayerLoopSystem system)
        {
            system.subSystemList = system.subSystemList?.Select(Copy).ToArray();
            return system;
        }
    }
}

namespace UnityEngine
{
    public partial class Time
    {
        public static float captureDeltaTime { get => Native.State<Clock>().CaptureDeltaTime; set => Native.State<Clock>().CaptureDeltaTime = value; }
        public static float deltaTime => captureDeltaTime > 0 ? captureDeltaTime : 0.0123f;
        public static float unscaledTime => 0;
    }

    /// <summary>Outside the player loop it has the size of some Editor window, as in Unity.</summary>
    public static class Screen
    {
        public static int width => LowLevel.PlayerLoop.IsRunning ? 800 : 120;
        public static int height => LowLevel.PlayerLoop.IsRunning ? 600 : 40;
    }

    public partial class Behaviour
    {
        public bool isActiveAndEnabled => enabled && gameObject.activeInHierarchy;
    }

    public partial struct Vector2
    {
        public static Vector2 zero => default;

        public static Vector2 operator -(Vector2 a, Vector2 b) => new Vector2(a.x - b.x, a.y - b.y);
    }

    public enum EventType { MouseDown, MouseUp, MouseDrag = 3, KeyDown }

    public enum EventModifiers { None }

    public enum KeyCode { Return = 13 }

    public sealed class Event
    {
        public EventType type;
        public char character;
        public Vector2 mousePosition, delta;
        public int clickCount;
    }
}
