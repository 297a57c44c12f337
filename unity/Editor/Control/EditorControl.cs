using System;
using UnityEditor;
using UnityEditor.Compilation;
using UnityEngine;

namespace UnityCli.Editor
{
    /// <summary>Play Mode, refreshing, menu items and quitting.</summary>
    static class EditorControl
    {
        const string ChangedRunInBackground = "ChangedRunInBackground";
        const string PlayRequested = "PlayRequested";

        static IDisposable awake;

        [InitializeOnLoadMethod]
        static void Subscribe() => EditorApplication.playModeStateChanged += change =>
        {
            if (change == PlayModeStateChange.EnteredPlayMode && Kept.Get(PlayRequested) is true)
                KeepPlayingUnfocused();
            if (change is PlayModeStateChange.EnteredPlayMode or PlayModeStateChange.EnteredEditMode)
                Kept.Set(PlayRequested, false);
            if (change == PlayModeStateChange.ExitingPlayMode)
                RestoreBackgroundBehaviour();
        };

        [Primitive("editor.state")]
        static object State(Args args, Turn turn) =>
            new { flags = EditorState.Capture(), domain = EditorLink.Domain, frame = Time.frameCount };

        [Primitive("editor.set_playing")]
        static object SetPlaying(Args args, Turn turn)
        {
            Kept.Set(PlayRequested, args.Bool("playing"));
            EditorApplication.isPlaying = args.Bool("playing");
            return State(args, turn);
        }

        [Primitive("editor.set_paused")]
        static object SetPaused(Args args, Turn turn)
        {
            EditorApplication.isPaused = args.Bool("paused");
            return State(args, turn);
        }

        /// <summary>Gives the state from before the frame, which runs at a later tick.</summary>
        [Primitive("editor.step")]
        static object Step(Args args, Turn turn)
        {
            var before = State(args, turn);
            KeepPlayingUnfocused();
            EditorApplication.isPaused = true;
            EditorApplication.Step();
            return before;
        }

        [Primitive("editor.keep_playing")]
        static object KeepPlaying(Args args, Turn turn)
        {
            KeepPlayingUnfocused();
            return null;
        }

        [Primitive("editor.refresh")]
        static object Refresh(Args args, Turn turn)
        {
            DiskChanges.RequireQuietRefresh();
            if (args.Bool("keepUnsaved", false))
                AssetPrimitives.AllUnsaved().ForEach(DiskChanges.RequireImported);
            AssetDatabase.Refresh(args.Bool("force") ? ImportAssetOptions.ForceUpdate : ImportAssetOptions.Default);
            // Unity has reloaded those whose content differs, and does not report one that was only touched.
            AssetPrimitives.AllUnsaved().ForEach(DiskChanges.NoteImport);
            if (args.Bool("compile"))
                CompilationPipeline.RequestScriptCompilation();
            return State(args, turn);
        }

        [Primitive("editor.menu_item")]
        static object RunMenuItem(Args args, Turn turn)
        {
            if (args.String("path") == "File/Save")
                Array.ForEach(DiskChanges.OpenScenes(), scene => DiskChanges.RequireCurrent(scene, trustTime: false));
            return EditorApplication.ExecuteMenuItem(args.String("path"));
        }

        [Primitive("editor.quit")]
        static object Quit(Args args, Turn turn)
        {
            if (!args.Bool("discard"))
            {
                ScenePrimitives.RequireSavedPrefabMode("Save it there, or pass dirty=discard.");
                AssetPrimitives.SaveAll();
            }
            turn.AfterCommit(() =>
            {
                EditorLink.Quit();
                EditorApplication.Exit(0);
            });
            return null;
        }

        /// <summary>A game stands still while the Editor lacks focus. The switch is a Player Setting, so it is put back.</summary>
        static void KeepPlayingUnfocused()
        {
            if (!EditorApplication.isPlaying)
                return;
            awake ??= Wakefulness.Hold();
            if (Application.runInBackground)
                return;
            Kept.Set(ChangedRunInBackground, true);
            Application.runInBackground = true;
        }

        static void RestoreBackgroundBehaviour()
        {
            awake?.Dispose();
            awake = null;
            if (Kept.Get(ChangedRunInBackground) is true)
                Application.runInBackground = false;
            Kept.Set(ChangedRunInBackground, false);
        }
    }
}
