using System.Collections.Generic;
using System.Linq;
using UnityEditor;
using UnityEditor.SceneManagement;
using UnityEngine;
using UnityEngine.SceneManagement;

namespace UnityCli.Editor
{
    /// <summary>
    /// The prefabs and scenes that a turn has opened for itself. They are changed without Undo, since closing one
    /// unsaved takes its changes back, and none stays open after the turn.
    /// </summary>
    sealed class Documents
    {
        readonly Dictionary<string, Document> byPath = new Dictionary<string, Document>();

        public bool Holds(Scene scene) => byPath.Count > 0 && byPath.Values.Any(document => document.Scene == scene);

        public Document this[string path] => byPath[path];

        [Primitive("document.open")]
        static object Open(Args args, Turn turn)
        {
            var path = args.String("path");
            var documents = turn.State<Documents>();
            var document = new Document();
            AssetPrimitives.ImportIfBehind(path);
            if (args.Bool("prefab"))
            {
                document.PrefabRoot = PrefabUtility.LoadPrefabContents(path);
                document.Scene = document.PrefabRoot.scene;
            }
            else
            {
                document.WasListed = SceneManager.GetSceneByPath(path).IsValid();
                var usersScenes = DiskChanges.OpenScenes();
                document.Scene = EditorSceneManager.OpenScene(path, OpenSceneMode.Additive);
                // Unity hands out a scene that is open already, and we would save and close it.
                if (usersScenes.Contains(document.Scene))
                    throw PrimitiveException.NotAllowed($"'{path}' is open in the Editor as '{document.Scene.path}'. Name it that way.");
            }
            documents.byPath.Add(path, document);
            turn.OnEnd(() => documents.Close(path));
            return null;
        }

        [Primitive("document.save")]
        static object Save(Args args, Turn turn)
        {
            var path = args.String("path");
            var document = turn.State<Documents>()[path];
            if (document.PrefabRoot != null)
                PrefabPrimitives.Save(document.PrefabRoot, path);
            else
                ScenePrimitives.Save(document.Scene, "");
            Caches.Clear(turn);
            return null;
        }

        [Primitive("document.close")]
        static object Close(Args args, Turn turn)
        {
            turn.State<Documents>().Close(args.String("path"));
            Caches.Clear(turn);
            return null;
        }

        [Primitive("document.of")]
        static object Of(Args args, Turn turn) =>
            turn.State<Documents>().byPath.FirstOrDefault(entry => entry.Value.Scene == Change.SceneOf(args.Target())).Key;

        /// <summary>
        /// What the saved objects of a document or of Prefab Mode are called in the file:
        /// rows of [id, fileID, 0], or for an object of an instance
        /// [id, its fileID in the prefab, the instance's fileID].
        /// </summary>
        [Primitive("document.ids")]
        static object FileIds(Args args, Turn turn)
        {
            var scope = new Scope(args, turn);
            var parts = scope.Home.GetRootGameObjects().SelectMany(root => Objects.Parts(root.transform)).ToArray();
            var names = scope.PrefabRoot != null ? parts.Select(InPrefab) : InScene(parts);
            return parts.Zip(names, (part, name) => new[] { part.Id(), name.fileId, name.instance }).Where(row => row[1] != 0);
        }

        static (long fileId, long instance) InPrefab(Object part)
        {
            long Hint(Object target) => unchecked((long)(Reflected.FileIdHint?.Invoke(target) ?? 0));
            var source = PrefabUtility.GetCorrespondingObjectFromSource(part);
            if (source == null)
                return (Hint(part), 0);
            var instance = Hint(PrefabUtility.GetPrefabInstanceHandle(part));
            return (instance == 0 ? 0 : AssetPrimitives.FileIdOf(source, out _), instance);
        }

        static IEnumerable<(long fileId, long instance)> InScene(Object[] parts)
        {
            var ids = new GlobalObjectId[parts.Length];
            GlobalObjectId.GetGlobalObjectIdsSlow(parts, ids);
            return ids.Select(id => unchecked(((long)id.targetObjectId, (long)id.targetPrefabId)));
        }

        void Close(string path)
        {
            if (!byPath.TryGetValue(path, out var document))
                return;
            byPath.Remove(path);
            if (document.PrefabRoot != null)
                PrefabUtility.UnloadPrefabContents(document.PrefabRoot);
            else
                EditorSceneManager.CloseScene(document.Scene, removeScene: !document.WasListed);
        }

        public sealed class Document
        {
            public Scene Scene;
            public GameObject PrefabRoot;
            public bool WasListed; // in the Hierarchy window, unloaded
        }
    }
}
