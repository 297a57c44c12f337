using System;
using System.Linq;
using System.Reflection;
using UnityDouble;
using UnityEditor;
using UnityEngine;

namespace UnityDouble
{
    /// <summary>Play Mode in an Editor that lacks focus. Entering it reloads the domain and clears the console.</summary>
    sealed class Game
    {
        public int Frame;
        public bool RunInBackground;
        public bool StepRequested;
        bool entering;

        public static Game Current => Native.State<Game>();

        [InitializeOnLoadMethod]
        static void Load() => Domain.Ticking += () => Current.Tick();

        [HostCommand("runs_in_background")]
        static string RunsInBackground(string _) => Current.RunInBackground.ToString();

        static bool SkipsReload => Assets.Settings("EditorSettings")?.NativeData is { } settings
            && Convert.ToInt32(settings["m_EnterPlayModeOptionsEnabled"].Value) != 0 && (Convert.ToInt32(settings["m_EnterPlayModeOptions"].Value) & 1) != 0;

        void Tick()
        {
            var flags = Flags.Current;
            if (entering)
            {
                (entering, flags.IsPlaying, Frame) = (false, true, 0);
                LogEntries.Clear();
                Broadcast("Start");
                EditorApplication.RaisePlayMode(PlayModeStateChange.EnteredPlayMode);
            }
            else if (flags.WillPlay && !flags.IsPlaying)
            {
                EditorApplication.RaisePlayMode(PlayModeStateChange.ExitingEditMode);
                entering = true;
                if (!SkipsReload)
                    Domain.RequestReload();
            }
            else if (flags.IsPlaying && !flags.WillPlay)
            {
                EditorApplication.RaisePlayMode(PlayModeStateChange.ExitingPlayMode);
                flags.IsPlaying = flags.IsPaused = Application.LogCallbackDefined = false;
                EditorApplication.RaisePlayMode(PlayModeStateChange.EnteredEditMode);
            }
            else if (flags.IsPlaying && RunInBackground && (StepRequested || !flags.IsPaused))
            {
                StepRequested = false;
                Frame++;
                UnityEngine.LowLevel.PlayerLoop.RunFrame(() => Broadcast("Update"));
            }
        }

        static void Broadcast(string message)
        {
            foreach (var script in Native.State<UnityEngine.Object.Table>().ById.Values.OfType<MonoBehaviour>().ToList())
            {
                if (script != null && !EditorUtility.IsPersistent(script))
                    script.GetType().GetMethod(message, BindingFlags.Instance | BindingFlags.NonPublic)?.Invoke(script, null);
            }
        }
    }
}

namespace UnityEngine
{
    public static class Random { }

    public partial class Time
    {
        public static int frameCount => Game.Current.Frame;
    }

    public partial class Application
    {
        public static bool runInBackground { get => Game.Current.RunInBackground; set => Game.Current.RunInBackground = value; }
    }
}

namespace UnityEditor
{
    public enum PlayModeStateChange { EnteredEditMode, ExitingEditMode, EnteredPlayMode, ExitingPlayMode }

    public sealed partial class EditorApplication
    {
        public static event Action<PlayModeStateChange> playModeStateChanged;

        public static void Step() => Game.Current.StepRequested = true;

        public static void QueuePlayerLoopUpdate() { }

        public static bool ExecuteMenuItem(string menuItemPath)
        {
            var item = TypeCache.GetMethodsWithAttribute<MenuItem>().FirstOrDefault(method => method.GetCustomAttribute<MenuItem>().menuItem == menuItemPath);
            item?.Invoke(null, null);
            return item != null;
        }

        internal static void RaisePlayMode(PlayModeStateChange change) => Domain.Raise(playModeStateChanged, change);
    }
}
