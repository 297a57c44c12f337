using System;
using System.Collections;
using System.Collections.Generic;
using System.Linq;
using System.Reflection;
using UnityEditor;

namespace UnityCli.Editor
{
    /// <summary>
    /// Every member of Unity that is reached by reflection, because it is not public in every version. One that a version lacks is null here,
    /// and its user falls back on something else or says what is missing.
    /// </summary>
    static class Reflected
    {
        const BindingFlags Any = BindingFlags.Public | BindingFlags.NonPublic | BindingFlags.Static | BindingFlags.Instance;

        /// <summary>Wakes the main loop from any thread. Without it, a call waits for the Editor's next idle tick.</summary>
        public static readonly Action SignalTick = Method<Action>(typeof(EditorApplication), "SignalTick");

        /// <summary>What the Console window shows. Without these, the console tool fails and says why.</summary>
        public static class Console
        {
            public delegate void Counter(ref int errors, ref int warnings, ref int logs);

            static readonly Type Entries = EditorType("UnityEditor.LogEntries");

            public static readonly Func<int> StartGettingEntries = Method<Func<int>>(Entries, "StartGettingEntries");
            public static readonly Action EndGettingEntries = Method<Action>(Entries, "EndGettingEntries");
            public static readonly Counter GetCountsByType = Method<Counter>(Entries, "GetCountsByType");
            public static readonly Action Clear = Method<Action>(Entries, "Clear");
            public static readonly Func<int> GetFlags = Method<Func<int>>(Entries, "get_consoleFlags");
            public static readonly Action<int> SetFlags = Method<Action<int>>(Entries, "set_consoleFlags");
            public static readonly Func<string> GetFilteringText = Method<Func<string>>(Entries, "GetFilteringText");
            public static readonly Action<string> SetFilteringText = Method<Action<string>>(Entries, "SetFilteringText");
            public static readonly MethodInfo GetEntry = Entries?.GetMethod("GetEntryInternal", Any);

            public static readonly Type Entry = EditorType("UnityEditor.LogEntry");
            public static readonly FieldInfo Message = Entry?.GetField("message", Any);
            public static readonly FieldInfo File = Entry?.GetField("file", Any);
            public static readonly FieldInfo Line = Entry?.GetField("line", Any);
            public static readonly FieldInfo Mode = Entry?.GetField("mode", Any);
            public static readonly FieldInfo TraceStart = Entry?.GetField("callstackTextStartUTF16", Any);

            public static readonly bool IsComplete = Array.TrueForAll(
                new object[]
                {
                    StartGettingEntries, EndGettingEntries, GetCountsByType, Clear, GetFlags, SetFlags, GetFilteringText,
                    SetFilteringText, GetEntry, Message, File, Line, Mode, TraceStart,
                },
                member => member != null);
        }

        /// <summary>
        /// The Test Framework's records of the runs that are under way. Its own IsRunActive knew only of command-line runs
        /// up to 1.3.1. Without these, a run that dies is noticed only when it is cancelled.
        /// </summary>
        public static List<object> ActiveTestRuns(Type api)
        {
            var holder = api.Assembly.GetType("UnityEditor.TestTools.TestRunner.TestRun.TestJobDataHolder")
                ?.GetProperty("instance", Any | BindingFlags.FlattenHierarchy)?.GetValue(null);
            return (Field(holder, "TestRuns") as IEnumerable)?.Cast<object>().Where(run => Field(run, "isRunning") is not false).ToList();
        }

        /// <summary>Public from Test Framework 1.4, and absent from 1.1.</summary>
        public static Func<string, bool> CancelTestRun(Type api) => Method<Func<string, bool>>(api, "CancelTestRun");

        /// <summary>What the Cancel button of an older Test Framework does. Without it, the run goes on to its end.</summary>
        public static void CancelEditModeRun(object run)
        {
            if (Field(run, "editModeRunner") is { } runner && !runner.Equals(null))
                runner.GetType().GetMethod("OnRunCancel", Any)?.Invoke(runner, null);
        }

        /// <summary>Whether a broken assembly definition or the like keeps any compile from starting.</summary>
        public static readonly Func<bool> HasCompilationSetupErrors = Method<Func<bool>>(
            EditorType("UnityEditor.Scripting.ScriptCompilation.CompilationSetupErrorsTracker"), "HaveCompilationSetupErrorsNative");

        /// <summary>Public from 2022.3.5 and 2023.1.4, which no version condition can express.</summary>
        public static readonly Action<UnityEngine.Transform, int, string> SetSiblingIndex =
            Method<Action<UnityEngine.Transform, int, string>>(typeof(Undo), "SetSiblingIndex");

        /// <summary>Unity 6's Build Profiles, whose members became public one by one in the releases of 6000.0.</summary>
        public static class BuildProfiles
        {
            static readonly Type Settings = typeof(EditorBuildSettings);

            public static readonly Func<EditorBuildSettingsScene[]> GetSharedScenes =
                Method<Func<EditorBuildSettingsScene[]>>(Settings, "get_globalScenes")
                ?? Method<Func<EditorBuildSettingsScene[]>>(Settings, "GetEditorBuildSettingsSceneIgnoreProfile")
                ?? (() => EditorBuildSettings.scenes);

            public static readonly Action<EditorBuildSettingsScene[]> SetSharedScenes =
                Method<Action<EditorBuildSettingsScene[]>>(Settings, "set_globalScenes")
                ?? Method<Action<EditorBuildSettingsScene[]>>(Settings, "SetEditorBuildSettingsSceneIgnoreProfile")
                ?? (scenes => EditorBuildSettings.scenes = scenes);

            /// <summary>The active profile, if it has its own scenes. At first every profile had.</summary>
            public static UnityEngine.Object Overriding()
            {
                var type = EditorType("UnityEditor.Build.Profile.BuildProfile");
                var active = type?.GetMethod("GetActiveBuildProfile", Any)?.Invoke(null, null) as UnityEngine.Object;
                return active == null || type.GetProperty("overrideGlobalScenes", Any)?.GetValue(active) is false ? null : active;
            }
        }

        /// <summary>
        /// What the Undo History window shows: <c>(List&lt;string&gt; steps, out int top)</c>, with one more optional
        /// parameter from Unity 6 on. Without it, `history` sees only the top step and cannot redo.
        /// </summary>
        public static readonly MethodInfo UndoList = Array.Find(typeof(Undo).GetMethods(Any), method => method.Name == "GetUndoList"
            && method.GetParameters() is { Length: 2 or 3 } given && given[0].ParameterType == typeof(List<string>) && given[1].IsOut);

        /// <summary>The fileID of an object of a prefab's loaded contents. Without it, their ids last for one call.</summary>
        public static readonly Func<UnityEngine.Object, ulong> FileIdHint = Method<Func<UnityEngine.Object, ulong>>(typeof(Unsupported), "GetFileIDHint");

        static Type EditorType(string name) => typeof(EditorApplication).Assembly.GetType(name);

        static object Field(object owner, string name) => owner?.GetType().GetField(name, Any)?.GetValue(owner);

        static T Method<T>(Type owner, string name) where T : Delegate
        {
            var parameters = Array.ConvertAll(typeof(T).GetMethod("Invoke").GetParameters(), parameter => parameter.ParameterType);
            var method = owner?.GetMethod(name, Any, null, parameters, null);
            return method == null ? null : (T)Delegate.CreateDelegate(typeof(T), method, throwOnBindFailure: false);
        }
    }
}
