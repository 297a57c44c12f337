using System;
using System.Diagnostics;
using System.IO;
using System.Linq;
using UnityEditor;
using UnityEditor.MPE;
using UnityEngine;

namespace UnityCli.Editor
{
    /// <summary>Ties the link to the Editor's life: its start, every tick, each reload and its end.</summary>
    static class EditorLink
    {
        const string SessionKey = "UnityCli.Session";
        const string DomainKey = "UnityCli.Domain";

        static Dialer dialer;
        static BridgeStarter starter;
        static BridgeConnection greeted;
        static EditorState reported;

        /// <summary>Null while there is no bridge.</summary>
        public static BridgeConnection Connection => dialer?.Connection;

        /// <summary>The same for as long as this Editor process lives.</summary>
        public static string Session => SessionState.GetString(SessionKey, "");

        /// <summary>One more after each reload.</summary>
        public static int Domain => SessionState.GetInt(DomainKey, 0);

        /// <summary>Why there is no connection.</summary>
        public static string Problem => starter?.Failure ?? dialer?.Problem;

        /// <summary>Sends the state if it has changed.</summary>
        public static EditorState ReportState()
        {
            var state = EditorState.Capture();
            if (!state.SameAs(reported))
                Connection?.SendEvent("state", state);
            return reported = state;
        }

        [InitializeOnLoadMethod]
        static void Start()
        {
            var commandLine = Environment.GetCommandLineArgs();
            // Import workers and Multiplayer Play Mode's clones load the package too, and are not the user's Editor.
            if (AssetDatabase.IsAssetImportWorkerProcess() || ProcessService.level != ProcessLevel.Main
                || commandLine.Contains("--virtual-project-clone"))
                return;

            var identity = Identify();
            reported = EditorState.Capture();
            // A one-off batch job, such as a build, should leave no process behind.
            starter = commandLine.Contains("-quit") ? null : new BridgeStarter();
            dialer = new Dialer(() => new { identity, state = reported }, starter);
            EditorApplication.update += Tick;
            AssemblyReloadEvents.beforeAssemblyReload += () => Stop("reload");
            EditorApplication.quitting += Quit;
            dialer.Start();
        }

        static object Identify()
        {
            using var process = Process.GetCurrentProcess();
            if (Session == "")
                SessionState.SetString(SessionKey, Guid.NewGuid().ToString("N"));
            SessionState.SetInt(DomainKey, Domain + 1);
            var pid = process.Id.ToString();
            Directory.CreateDirectory(ProjectFiles.StateFolder);
            // Rewriting it at a reload would leave it empty for a moment, just when the bridge looks.
            if (Domain == 1 || !File.Exists(ProjectFiles.EditorPid))
                File.WriteAllText(ProjectFiles.EditorPid, pid);
            return new
            {
                pid = process.Id,
                session = Session,
                domain = Domain,
                unityVersion = Application.unityVersion,
                isBatchMode = Application.isBatchMode,
            };
        }

        /// <summary>Also called from inside the player loop, while a game is held there.</summary>
        public static void Tick()
        {
            Wakefulness.Ticked();
            Heartbeat.Stamp();
            AppNap.AllowIfDue();
            if (Connection is not { } bridge)
                return;
            if (bridge != greeted)
                Greet(bridge);
            if (bridge.HasRequests)
            {
                AppNap.Postpone();
                TurnRunner.Serve(bridge);
            }
            // Compiling and changing mode take many ticks, and a caller may be waiting for them.
            if (ReportState().isBusy)
                Wakefulness.TickSoon();
            if (bridge.HasRequests)
                Wakefulness.WakeUntilTick();
        }

        static void Greet(BridgeConnection bridge)
        {
            greeted = bridge;
            bridge.SendEvent("state", reported = EditorState.Capture());
            bridge.SendEvent("tools", CustomTools.Describe());
        }

        /// <summary>Says goodbye for good. Calling it twice does no harm.</summary>
        public static void Quit()
        {
            Stop("quit");
            File.Delete(ProjectFiles.EditorPid);
        }

        static void Stop(string reason)
        {
            EditorApplication.update -= Tick;
            dialer.Stop(reason);
            Wakefulness.Stop();
            AppNap.Allow();
        }
    }
}
