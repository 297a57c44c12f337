using System;
using System.Collections.Generic;
using System.Linq;
using System.Text.RegularExpressions;
using UnityEditor;
using UnityEngine;
using UnityEngine.SceneManagement;
using Object = UnityEngine.Object;

namespace UnityCli.Editor
{
    /// <summary>The Editor's side of asset work. The bridge journals each file before a primitive here writes it.</summary>
    static class AssetPrimitives
    {
        static readonly Regex Code = new Regex(@"\.(cs|asmdef|asmref|dll|rsp)$", RegexOptions.IgnoreCase | RegexOptions.CultureInvariant);

        public static bool IsPrefab(string path) => path.EndsWith(".prefab", StringComparison.OrdinalIgnoreCase);

        public static long FileIdOf(Object asset, out string guid) =>
            AssetDatabase.TryGetGUIDAndLocalFileIdentifier(asset, out guid, out long fileId) ? fileId : 0;

        /// <summary>An Editor in the background has not seen what other programs have written. Unsaved edits are left alone.</summary>
        public static void ImportIfBehind(string path)
        {
            var isNew = !IsSettings(path) && AssetDatabase.GetMainAssetTypeAtPath(path) == null;
            if (!isNew && (!DiskChanges.SinceImport(path) || IsUnsaved(path)))
                return;
            AssetDatabase.ImportAsset(path);
            DiskChanges.NoteImport(path);
        }

        /// <summary>Importing code would start a compilation, and importing an open scene a dialog.</summary>
        public static Object Imported(string path)
        {
            if (!Code.IsMatch(path) && !SceneManager.GetSceneByPath(path).isLoaded)
                ImportIfBehind(path);
            return AssetDatabase.LoadMainAssetAtPath(path);
        }

        /// <summary>File > Save Project, which is the only way to save a setting.</summary>
        public static void SaveAll()
        {
            var paths = AllUnsaved();
            paths.ForEach(DiskChanges.RequireImported);
            AssetDatabase.SaveAssets();
            paths.ForEach(DiskChanges.NoteImport);
        }

        public static List<string> AllUnsaved() => Resources.FindObjectsOfTypeAll<Object>()
            .Where(each => EditorUtility.IsPersistent(each) && EditorUtility.IsDirty(each))
            .Select(AssetDatabase.GetAssetPath).Distinct().Where(IsUnsaved).ToList();

        /// <summary>The main object first.</summary>
        public static IEnumerable<Object> ObjectsAt(string path)
        {
            if (string.IsNullOrEmpty(path))
                yield break;
            var main = AssetDatabase.LoadMainAssetAtPath(path);
            if (main != null)
                yield return main;
            // Loading all of a scene is an error.
            if (main is SceneAsset)
                yield break;
            foreach (var other in AssetDatabase.LoadAllAssetsAtPath(path).Where(each => each != null && each != main))
                yield return other;
        }

        /// <summary>Undo does not cover assets, and restoring the file does not restore what is in memory.</summary>
        public static void PrepareToEdit(Object asset, Turn turn)
        {
            var path = AssetDatabase.GetAssetPath(asset);
            if (!CanBeSaved(asset, path))
                throw PrimitiveException.NotAllowed(
                    $"Unity makes '{asset.name}' by importing '{path}', so it cannot keep a change. Set its import settings instead.");
            if (!turn.State<HashSet<Object>>().Add(asset))
                return;
            var before = new SerializedObject(asset);
            turn.OnEnd(before.Dispose);
            turn.OnRollback(() =>
            {
                if (asset == null)
                    return;
                using var now = new SerializedObject(asset);
                foreach (var property in PropertyPrimitives.TopLevel(before))
                    now.CopyFromSerializedProperty(property);
                now.ApplyModifiedPropertiesWithoutUndo();
                EditorUtility.ClearDirty(asset);
            });
        }

        [Primitive("asset.objects")]
        static object List(Args args, Turn turn)
        {
            var main = Imported(args.String("path"));
            var all = ObjectsAt(args.String("path"));
            var shown = main is GameObject root
                ? root.GetComponents<Component>().Where(each => each != null).Prepend<Object>(root).Concat(all.Where(IsSubAsset))
                : all;
            var places = new Places(turn);
            return new { rows = shown.Select(places.Reference).ToList(), places = places.Rows };
        }

        [Primitive("asset.types")]
        static object Types(Args args, Turn turn) => args.Strings("paths").Select(path => AssetDatabase.GetMainAssetTypeAtPath(path)?.FullName);

        /// <summary>Those of <c>paths</c> with changes that are not on disk, and the prefab that has such in Prefab Mode.</summary>
        [Primitive("asset.unsaved")]
        static object Unsaved(Args args, Turn turn) => new { assets = args.Strings("paths").Where(IsUnsaved), prefabMode = PrefabMode.Unsaved };

        [Primitive("asset.save")]
        static object Save(Args args, Turn turn)
        {
            foreach (var path in args.Strings("paths"))
            {
                DiskChanges.RequireImported(path);
                var written = DiskChanges.FileAt(path).LastWriteTimeUtc;
                var saved = true;
                if (IsSettings(path))
                    SaveAll();
                else if (IsPrefab(path))
                    PrefabUtility.SavePrefabAsset((GameObject)AssetDatabase.LoadMainAssetAtPath(path), out saved);
                else
                    AssetDatabase.SaveAssetIfDirty(AssetDatabase.GUIDFromAssetPath(path));
                // A script may dirty its asset again at once.
                if (!saved || IsUnsaved(path) && DiskChanges.FileAt(path).LastWriteTimeUtc == written)
                    throw PrimitiveException.Failed($"Unity did not save '{path}'. Is the file read-only? The console says why.");
                DiskChanges.NoteImport(path);
            }
            Caches.Clear(turn);
            return null;
        }

        /// <summary>Takes in the files at <c>paths</c>, or else all that have changed. With <c>later</c>, after the commit.</summary>
        [Primitive("asset.import")]
        static object Import(Args args, Turn turn)
        {
            // Files that a rollback has put back must be taken in whatever else happens.
            if (!args.Has("paths") && !args.Bool("restored", false))
                DiskChanges.RequireQuietRefresh();
            if (args.Bool("later", false))
                turn.AfterCommit(() => AssetDatabase.Refresh());
            else if (args.Has("paths"))
                Import(args.Strings("paths"));
            else
                AssetDatabase.Refresh();
            Caches.Clear(turn);
            return null;
        }

        /// <summary>Unity keeps the files that it has read open, and Windows lets nobody replace or move those.</summary>
        [Primitive("asset.releaseFiles")]
        static object ReleaseFiles(Args args, Turn turn)
        {
            AssetDatabase.ReleaseCachedFileHandles();
            return null;
        }

        [Primitive("asset.createMaterial")]
        static object CreateMaterial(Args args, Turn turn)
        {
            var name = args.String("shader", null);
            var pipeline = UnityEngine.Rendering.GraphicsSettings.currentRenderPipeline;
            var shader = name == null && pipeline != null ? pipeline.defaultShader : null;
            return Create(new Material(shader != null ? shader : FindShader(name ?? "Standard")), args.String("path"));
        }

        [Primitive("asset.shader")]
        static object ShaderByName(Args args, Turn turn)
        {
            var places = new Places(turn);
            return new { row = places.Reference(FindShader(args.String("name"))), places = places.Rows };
        }

        static Shader FindShader(string name)
        {
            var shader = Shader.Find(name);
            if (shader == null)
                shader = AssetDatabase.LoadMainAssetAtPath(name) as Shader;
            if (shader == null)
                throw PrimitiveException.NotFound($"The Editor has no shader '{name}'. Give its name as in the shader menu, or its asset path.");
            return shader;
        }

        [Primitive("asset.createScriptableObject")]
        static object CreateScriptableObject(Args args, Turn turn)
        {
            var created = ScriptableObject.CreateInstance(TypePrimitives.Require(args.String("type"), typeof(ScriptableObject)));
            turn.OnEnd(() =>
            {
                if (created != null && !EditorUtility.IsPersistent(created))
                    Object.DestroyImmediate(created);
            });
            TypePrimitives.RequireScriptFile(MonoScript.FromScriptableObject(created), created.GetType());
            return Create(created, args.String("path"));
        }

        [Primitive("settings.names")]
        static object Names(Args args, Turn turn)
        {
            ImportIfBehind("ProjectSettings/TagManager.asset");
            return new { UnityEditorInternal.InternalEditorUtility.tags, layers = Enumerable.Range(0, 32).Select(LayerMask.LayerToName) };
        }

        [Primitive("settings.removeTag")]
        static object RemoveTag(Args args, Turn turn)
        {
            var manager = args.Target();
            var change = new Change(turn, manager);
            PrepareToEdit(manager, turn);
            change.Set(manager, () => UnityEditorInternal.InternalEditorUtility.RemoveTag(args.String("name")));
            return null;
        }

        /// <summary>The list in ProjectSettings, and the active Build Profile if builds use that one's list instead.</summary>
        [Primitive("settings.sharedBuildScenes")]
        static object BuildScenes(Args args, Turn turn)
        {
            ImportIfBehind("ProjectSettings/EditorBuildSettings.asset");
            return new
            {
                scenes = Reflected.BuildProfiles.GetSharedScenes().Select(scene => new { scene.path, scene.enabled }),
                profile = Reflected.BuildProfiles.Overriding() is { } profile ? AssetDatabase.GetAssetPath(profile) : null,
            };
        }

        [Primitive("settings.setBuildScenes")]
        static object SetBuildScenes(Args args, Turn turn)
        {
            var before = Reflected.BuildProfiles.GetSharedScenes();
            turn.OnRollback(() => Reflected.BuildProfiles.SetSharedScenes(before));
            Reflected.BuildProfiles.SetSharedScenes(args.Objects("scenes")
                .Select(scene => new EditorBuildSettingsScene(scene.String("path"), scene.Bool("enabled"))).ToArray());
            return null;
        }

        static object Create(Object asset, string path)
        {
            AssetDatabase.CreateAsset(asset, path);
            return EditorUtility.IsPersistent(asset) ? null : throw PrimitiveException.Failed($"Unity did not create '{path}'. The console says why.");
        }

        static void Import(string[] paths)
        {
            AssetDatabase.StartAssetEditing();
            try
            {
                foreach (var path in paths)
                    AssetDatabase.ImportAsset(path, ImportAssetOptions.ForceUpdate);
            }
            finally
            {
                AssetDatabase.StopAssetEditing();
            }
            Array.ForEach(paths, DiskChanges.NoteImport);
        }

        static bool CanBeSaved(Object asset, string path) => IsSettings(path) || IsPrefab(path) || AssetDatabase.IsNativeAsset(asset);

        static bool IsUnsaved(string path) => (IsSettings(path) || AssetDatabase.IsMainAssetAtPathLoaded(path))
            && ObjectsAt(path).TakeWhile(each => CanBeSaved(each, path)).Any(EditorUtility.IsDirty);

        static bool IsSettings(string path) => path.StartsWith("ProjectSettings/", StringComparison.Ordinal);

        static bool IsSubAsset(Object part) => part is not (GameObject or Component) && AssetDatabase.IsSubAsset(part);
    }
}
