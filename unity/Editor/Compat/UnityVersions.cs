using System.Collections.Generic;
using System.Linq;
using System.Reflection;
using UnityEditor;
using UnityEditor.PackageManager;
using UnityEngine;
using Object = UnityEngine.Object;

namespace UnityCli.Editor
{
    /// <summary>Every call that differs between Unity versions. No other file has a version condition.</summary>
    static class UnityVersions
    {
#if UNITY_6000_4_OR_NEWER
        public static long IdOf(Object target) => unchecked((long)EntityId.ToULong(target.GetEntityId()));

        /// <summary>Null if no object has that id.</summary>
        public static Object ObjectOf(long id) => EditorUtility.EntityIdToObject(EntityId.FromULong(unchecked((ulong)id)));
#else
        public static long IdOf(Object target) => target.GetInstanceID();

        /// <summary>Null if no object has that id.</summary>
        public static Object ObjectOf(long id) => id < int.MinValue || id > int.MaxValue ? null :
#if UNITY_6000_3_OR_NEWER
            EditorUtility.EntityIdToObject((int)id);
#else
            EditorUtility.InstanceIDToObject((int)id);
#endif
#endif

        /// <summary>True also for a reference whose target is missing.</summary>
#if UNITY_6000_4_OR_NEWER
        public static bool HasReferenceId(SerializedProperty property) => property.objectReferenceEntityIdValue != EntityId.None;
#else
        public static bool HasReferenceId(SerializedProperty property) => property.objectReferenceInstanceIDValue != 0;
#endif

        /// <summary>Records Undo by itself. Object.Instantiate would break the links.</summary>
#if UNITY_2023_1_OR_NEWER
        public static GameObject DuplicateWithPrefabLinks(GameObject original) => GameObjectUtility.DuplicateGameObject(original);
#else
        public static GameObject DuplicateWithPrefabLinks(GameObject original)
        {
            var selected = Selection.objects;
            try
            {
                Selection.objects = new Object[] { original };
                Unsupported.DuplicateGameObjectsUsingPasteboard();
                return Selection.activeGameObject;
            }
            finally
            {
                Selection.objects = selected;
            }
        }
#endif

#if UNITY_2022_3_OR_NEWER
        public static bool CanRemoveFromInstances => true;

        public static IEnumerable<(GameObject parent, GameObject source)> RemovedGameObjects(GameObject instance) =>
            PrefabUtility.GetRemovedGameObjects(instance).Select(removed => (removed.parentOfRemovedGameObjectInInstance, removed.assetGameObject));

        public static void ApplyRemovedGameObject(GameObject parent, GameObject source, InteractionMode mode) =>
            PrefabUtility.ApplyRemovedGameObject(parent, source, mode);

        public static void RevertRemovedGameObject(GameObject parent, GameObject source, InteractionMode mode) =>
            PrefabUtility.RevertRemovedGameObject(parent, source, mode);
#else
        public static bool CanRemoveFromInstances => false;

        public static IEnumerable<(GameObject parent, GameObject source)> RemovedGameObjects(GameObject instance) => Enumerable.Empty<(GameObject, GameObject)>();

        public static void ApplyRemovedGameObject(GameObject parent, GameObject source, InteractionMode mode) => throw new System.NotSupportedException();

        public static void RevertRemovedGameObject(GameObject parent, GameObject source, InteractionMode mode) => throw new System.NotSupportedException();
#endif

#if UNITY_6000_5_OR_NEWER
        public static IEnumerable<Assembly> LoadedAssemblies() => UnityEngine.Assemblies.CurrentAssemblies.GetLoadedAssemblies();
        public static Assembly Load(byte[] code, byte[] symbols) => UnityEngine.Assemblies.CurrentAssemblies.LoadFromBytes(code, symbols);
        public static string PathOf(Assembly assembly) => assembly.GetLoadedAssemblyPath();
#else
        public static IEnumerable<Assembly> LoadedAssemblies() => System.AppDomain.CurrentDomain.GetAssemblies();
        public static Assembly Load(byte[] code, byte[] symbols) => Assembly.Load(code, symbols);
        public static string PathOf(Assembly assembly) => assembly.Location;
#endif

#if UNITY_2022_2_OR_NEWER
        public static string Recommended(VersionsInfo versions) => versions.recommended;
        public static string[] Deprecated(VersionsInfo versions) => versions.deprecated;

        public static IEnumerable<(string message, string file, int line)> ImportErrors(string path) =>
            AssetImporter.GetImportLog(path)?.logEntries.Where(entry => entry.flags == UnityEditor.AssetImporters.ImportLogFlags.Error)
                .Select(entry => (entry.message, entry.file, entry.line)) ?? Enumerable.Empty<(string, string, int)>();
#else
        public static string Recommended(VersionsInfo versions) => versions.verified;
        public static string[] Deprecated(VersionsInfo versions) => new string[0];

        /// <summary>There is no import log yet, and only UI Toolkit's assets say that they have errors.</summary>
        public static IEnumerable<(string message, string file, int line)> ImportErrors(string path)
        {
            var asset = System.IO.Path.GetExtension(path).ToLowerInvariant() is ".uxml" or ".uss" ? AssetDatabase.LoadMainAssetAtPath(path) : null;
            if (asset is UnityEngine.UIElements.VisualTreeAsset { importedWithErrors: true } or UnityEngine.UIElements.StyleSheet { importedWithErrors: true })
                yield return ("It was imported with errors. See `unitycli console get`.", path, 0);
        }
#endif
    }
}
