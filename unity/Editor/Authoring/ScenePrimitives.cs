using System.Collections.Generic;
using System.Linq;
using UnityEditor;
using UnityEditor.SceneManagement;
using UnityEngine;
using UnityEngine.SceneManagement;

namespace UnityCli.Editor
{
    /// <summary>Which scenes are open. Unsaved changes are dropped without a dialog: the bridge has checked.</summary>
    static class ScenePrimitives
    {
        static Scene keptAcrossLoads;

        /// <summary>The scenes of the Hierarchy window. A handle is the path, or else the name, made unique.</summary>
        public static IEnumerable<(string handle, Scene scene)> Open(Turn turn)
        {
            var scenes = Enumerable.Range(0, SceneManager.sceneCount).Select(SceneManager.GetSceneAt).ToList();
            if (EditorApplication.isPlaying && KeptAcrossLoads() is { rootCount: > 0 } kept)
                scenes.Add(kept);
            var taken = new HashSet<string>();
            foreach (var scene in scenes.Where(scene => !turn.State<Documents>().Holds(scene)))
            {
                var name = !string.IsNullOrEmpty(scene.path) ? scene.path : !string.IsNullOrEmpty(scene.name) ? scene.name : "Untitled";
                var handle = name;
                for (var copy = 2; !taken.Add(handle); copy++)
                    handle = $"{name} ({copy})";
                yield return (handle, scene);
            }
        }

        public static void Save(Scene scene, string path)
        {
            if (!scene.isLoaded)
                throw PrimitiveException.NotAllowed($"'{scene.path}' is not loaded, so there is nothing to save. Load it first.");
            if (path == "")
                DiskChanges.RequireCurrent(scene, trustTime: false);
            if (!EditorSceneManager.SaveScene(scene, path))
                throw PrimitiveException.Failed($"Unity did not save the scene '{scene.name}'. The console says why.");
        }

        /// <summary>Before something that ends Prefab Mode, which would ask in a dialog.</summary>
        public static void RequireSavedPrefabMode(string remedy)
        {
            if (PrefabMode.Unsaved is { } path)
                throw PrimitiveException.NotAllowed($"'{path}' has unsaved changes in Prefab Mode. {remedy}", new { path });
        }

        /// <summary>The paths of the scenes that this turn has changed, Prefab Mode's included. An untitled scene goes by its handle.</summary>
        [Primitive("scene.changed")]
        static object Changed(Args args, Turn turn) =>
            Open(turn).Concat(PrefabMode.Stage is { } stage ? new[] { (handle: stage.assetPath, stage.scene) } : new (string handle, Scene scene)[0])
                .Where(open => turn.State<ChangedScenes>().Contains(open.scene)).Select(open => open.handle);

        [Primitive("scene.list")]
        static object List(Args args, Turn turn) => Open(turn).Select(open => new
        {
            open.handle,
            name = open.scene.name ?? "",
            path = open.scene.path ?? "",
            open.scene.isDirty,
            open.scene.isLoaded,
            changedOnDisk = DiskChanges.SinceLoad(open.scene),
            isActive = open.scene == SceneManager.GetActiveScene(),
            rootCount = open.scene.isLoaded ? Siblings.Under(turn, null, open.scene).Visible.Count : 0,
        });

        /// <summary>Closes the scenes that are not in <c>keep</c>, opens those in <c>open</c>, and activates <c>active</c>.</summary>
        [Primitive("scene.arrange")]
        static object Arrange(Args args, Turn turn)
        {
            var keep = args.Strings("keep");
            var before = Open(turn).ToList();
            var replaceAll = !before.Any(open => open.scene.isLoaded && keep.Contains(open.handle));
            var toOpen = args.Strings("open");
            if (replaceAll)
                RequireSavedPrefabMode("Replacing the open scenes would close it. Save or discard them in the Editor first.");
            // Unity never closes the last scene, it only replaces it.
            if (replaceAll && toOpen.Length == 0)
                EditorSceneManager.NewScene(NewSceneSetup.EmptyScene, NewSceneMode.Single);
            for (var i = 0; i < toOpen.Length; i++)
            {
                AssetPrimitives.ImportIfBehind(toOpen[i]);
                EditorSceneManager.OpenScene(toOpen[i], replaceAll && i == 0 ? OpenSceneMode.Single : OpenSceneMode.Additive);
            }
            foreach (var (handle, scene) in before.Where(open => !replaceAll && !keep.Contains(open.handle)))
            {
                if (!EditorSceneManager.CloseScene(scene, removeScene: true))
                    throw PrimitiveException.NotAllowed($"Unity did not close '{handle}'. The console says why.");
            }
            Caches.Clear(turn);
            if (args.Has("active") && Require(args.String("active"), turn) is var active && active != SceneManager.GetActiveScene()
                && !SceneManager.SetActiveScene(active))
                throw PrimitiveException.NotAllowed($"Unity did not make '{active.name}' the active scene. Load it first.");
            return null;
        }

        [Primitive("scene.create")]
        static object Create(Args args, Turn turn)
        {
            RequireSavedPrefabMode("A new scene would close it. Save or discard them in the Editor first.");
            Caches.Clear(turn);
            Save(EditorSceneManager.NewScene(NewSceneSetup.DefaultGameObjects, NewSceneMode.Single), args.String("path"));
            return null;
        }

        [Primitive("scene.save")]
        static object Save(Args args, Turn turn)
        {
            Save(Require(args.String("handle"), turn), args.String("path", ""));
            return null;
        }

        /// <summary>Writes a loaded scene to a file outside Assets. The scene keeps its path and its unsaved changes.</summary>
        [Primitive("scene.copy")]
        static object Copy(Args args, Turn turn)
        {
            var scene = Require(args.String("handle"), turn);
            if (!EditorSceneManager.SaveScene(scene, args.String("path"), saveAsCopy: true))
                throw PrimitiveException.Failed($"Unity did not save a copy of the scene '{scene.name}', so its uses cannot be checked. The console says why.");
            return null;
        }

        static Scene Require(string handle, Turn turn)
        {
            foreach (var open in Open(turn).Where(open => open.handle == handle))
                return open.scene;
            throw PrimitiveException.NotFound($"The scene '{handle}' is not open.");
        }

        /// <summary>No API lists the DontDestroyOnLoad scene, but an object that is put there names it.</summary>
        static Scene KeptAcrossLoads()
        {
            if (keptAcrossLoads.IsValid())
                return keptAcrossLoads;
            var probe = new GameObject();
            Object.DontDestroyOnLoad(probe);
            keptAcrossLoads = probe.scene;
            Object.DestroyImmediate(probe);
            return keptAcrossLoads;
        }
    }
}
