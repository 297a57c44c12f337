using System;
using System.Collections.Generic;
using System.IO;
using System.Linq;
using UnityDouble;
using UnityEngine;
using UnityEngine.SceneManagement;
using Object = UnityEngine.Object;

namespace UnityEditor
{
    public enum InteractionMode { AutomatedAction, UserAction }

    public enum PrefabUnpackMode { OutermostRoot, Completely }

    public sealed partial class PrefabUtility
    {
        public static bool IsPartOfPrefabInstance(Object part) => part.Instance != null;
        public static bool IsOutermostPrefabInstanceRoot(GameObject gameObject) => gameObject.Instance?.Root == gameObject.transform;
        public static bool IsAnyPrefabInstanceRoot(GameObject gameObject) => Chain(gameObject).Cast<GameObject>().Any(IsOutermostPrefabInstanceRoot);
        public static bool IsPrefabAssetMissing(Object part) => part.Instance != null && part.Instance.SourceRoot == null;
        public static Object GetPrefabInstanceHandle(Object part) => part.Instance;
        public static GameObject GetOutermostPrefabInstanceRoot(Object part) => part.Instance?.Root.Owner;
        public static T GetCorrespondingObjectFromSource<T>(T part) where T : Object => part.Source == null ? null : (T)part.Source;
        public static void RecordPrefabInstancePropertyModifications(Object part) => part.Instance?.Record(part);

        public static string GetPrefabAssetPathOfNearestInstanceRoot(Object part) =>
            AssetDatabase.GetAssetPath(Chain(part).Cast<GameObject>().First(IsOutermostPrefabInstanceRoot).Source);

        public static Object InstantiatePrefab(Object prefab, Scene scene)
        {
            var instance = new PrefabInstance(prefab.Asset.Guid);
            instance.Merge();
            Hierarchy.Attach(instance.Root, null, scene.Data);
            foreach (var part in new Object[] { instance.Root, instance.Root.Owner })
                part.Overridden = part.Capture().Leaves().Select(leaf => leaf.path).Where(IsDefaultPath).ToList();
            return instance.Root.Owner;
        }

        public static GameObject LoadPrefabContents(string path) => File.Exists(Assets.OnDisk(path)) && Path.GetExtension(path) == ".prefab"
            ? SceneData.Load(path).Roots.Single().Owner : throw new ArgumentException($"Path: {path}, is not a prefab file");

        public static void UnloadPrefabContents(GameObject root) => root.transform.SceneData.Close();

        public static GameObject SaveAsPrefabAsset(GameObject root, string path, out bool success)
        {
            if (root.Instance != null && !IsOutermostPrefabInstanceRoot(root))
                throw new ArgumentException("Can't save part of a Prefab instance as a Prefab");
            if (!Directory.Exists(Path.GetDirectoryName(Assets.OnDisk(path))))
                throw new ArgumentException($"Given path does not exist: '{path}'");
            var guid = AssetDatabase.AssetPathToGUID(path);
            if (Hierarchy.Parts(root.transform).SelectMany(part => Chain(part).Skip(1)).Any(level => level.Asset.Guid == guid))
                throw new ArgumentException("Cyclic nesting detected");
            if (!(success = !HasMissingScript(root)))
                return null;
            var saved = root.scene.path == path ? root : (GameObject)Hierarchy.Copy(root.transform, keepLinks: true)[root];
            if (saved != root)
                saved.name = Path.GetFileNameWithoutExtension(path);
            success = Assets.Write(path, new FileWriter(new List<Transform> { saved.transform }, new List<Object>(), isScene: false).Text);
            if (saved != root)
                Object.DestroyImmediate(saved);
            return AssetDatabase.LoadMainAssetAtPath(path) as GameObject;
        }

        public static GameObject SaveAsPrefabAssetAndConnect(GameObject root, string path, InteractionMode mode, out bool success)
        {
            var prefab = SaveAsPrefabAsset(root, path, out success);
            if (!success)
                return null;
            if (mode == InteractionMode.UserAction)
                Undo.RegisterFullObjectHierarchyUndo(root, "Connect to Prefab");
            var instance = new PrefabInstance(prefab.Asset.Guid) { Root = root.transform };
            var members = Hierarchy.Parts(root.transform);
            foreach (var (member, source) in members.Zip(Hierarchy.Parts(prefab.transform), (member, source) => (member, source)))
                (member.Source, member.Instance, member.Overridden, member.FileId) = (source, instance, new List<string>(), 0);
            members.ForEach(RecordPrefabInstancePropertyModifications);
            return prefab;
        }

        public static GameObject SavePrefabAsset(GameObject root, out bool success)
        {
            if (success = !HasMissingScript(root))
                root.Asset.Save();
            return root;
        }

        public static void UnpackPrefabInstance(GameObject root, PrefabUnpackMode depth, InteractionMode mode)
        {
            if (mode == InteractionMode.UserAction)
                Undo.RegisterFullObjectHierarchyUndo(root, "Unpack Prefab instance");
            var inner = new Dictionary<PrefabInstance, PrefabInstance>();
            var members = root.Instance.Members;
            foreach (var member in members)
            {
                var source = member.Source;
                (member.Source, member.Instance, member.Overridden, member.FileId) = (null, null, new List<string>(), 0);
                if (depth == PrefabUnpackMode.Completely || source.Instance is not { } nested)
                    continue;
                if (!inner.ContainsKey(nested))
                    inner[nested] = new PrefabInstance(nested.SourceGuid) { Root = Hierarchy.TransformOf(member), Removed = nested.Removed.ToList() };
                (member.Source, member.Instance, member.Overridden) = (source.Source, inner[nested], source.Overridden.ToList());
            }
            members.ForEach(RecordPrefabInstancePropertyModifications);
        }

        static bool HasMissingScript(GameObject root) => Hierarchy.Parts(root.transform).Exists(GameObjectUtility.IsMissingScript);

        static IEnumerable<Object> Chain(Object part)
        {
            for (var level = part; level != null; level = level.Source)
                yield return level;
        }

        static bool IsDefaultPath(string path) => path.Split('.')[0] is "m_Name" or "m_LocalPosition" or "m_LocalRotation" or "m_LocalEulerAnglesHint"
            or "m_AnchoredPosition" or "m_SizeDelta" or "m_AnchorMin" or "m_AnchorMax" or "m_Pivot";
    }

    public static partial class GameObjectUtility
    {
        public static int GetMonoBehavioursWithMissingScriptCount(GameObject gameObject) => gameObject.Components.Count(IsMissingScript);

        /// <summary>Records no Undo, and leaves what comes from a prefab.</summary>
        public static int RemoveMonoBehavioursWithMissingScript(GameObject gameObject) =>
            gameObject.Components.RemoveAll(each => IsMissingScript(each) && each.Source is null && (each.Destroyed = true));

        internal static bool IsMissingScript(Object part) => part.GetType() == typeof(MonoBehaviour);
    }

    public static partial class Unsupported
    {
        public static void DuplicateGameObjectsUsingPasteboard()
        {
            var original = Selection.activeGameObject.transform;
            var copy = (Transform)Hierarchy.Copy(original, keepLinks: true)[original];
            copy.name += " (1)";
            Hierarchy.Attach(copy, original.Parent, original.SceneData);
            Undo.RegisterCreatedObjectUndo(copy.Owner, "Paste");
            Selection.objects = new Object[] { copy.Owner };
        }

        internal static ulong GetFileIDHint(Object part) => (ulong)part.FileId;
    }
}
