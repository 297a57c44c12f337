using System;
using System.IO;
using System.Linq;
using System.Reflection;
using UnityDouble;
using UnityEngine;
using Object = UnityEngine.Object;

namespace UnityEditor
{
    [Flags]
    public enum ImportAssetOptions { Default = 0, ForceUpdate = 1, ForceSynchronousImport = 8 }

    public partial struct GUID
    {
        internal string Text;
    }

    public sealed partial class AssetDatabase
    {
        public static string AssetPathToGUID(string path) => Assets.Current.Guids.TryGetValue(path, out var guid) ? guid : "";
        public static GUID GUIDFromAssetPath(string path) => new GUID { Text = AssetPathToGUID(path) };
        public static string GUIDToAssetPath(string guid) => Assets.Current.Guids.FirstOrDefault(each => each.Value == guid).Key ?? "";
        public static string GetAssetPath(Object target) => target.Asset?.Path ?? "";
        public static Object LoadMainAssetAtPath(string path) => LoadAllAssetsAtPath(path).FirstOrDefault();
        public static Object[] LoadAllAssetsAtPath(string path) => Assets.Current.Load(path)?.Objects.ToArray() ?? new Object[0];
        public static Type GetMainAssetTypeAtPath(string path) => LoadMainAssetAtPath(path)?.GetType();
        public static bool IsMainAssetAtPathLoaded(string path) => Assets.Current.Loaded.ContainsKey(AssetPathToGUID(path));
        public static bool IsSubAsset(Object target) => target.Asset != null && target.Asset.Objects[0] != target;
        public static bool IsNativeAsset(Object target) => Path.GetExtension(GetAssetPath(target)) is ".mat" or ".asset" or ".physicMaterial";
        public static void ReleaseCachedFileHandles() => Assets.Current.OpenFiles.Clear();
        public static void StartAssetEditing() { }
        public static void StopAssetEditing() { }

        public static bool TryGetGUIDAndLocalFileIdentifier(Object target, out string guid, out long fileId)
        {
            (guid, fileId) = (target.Asset?.Guid, target.Asset == null ? 0 : FileWriter.IdOf(target));
            return guid != null;
        }

        public static void Refresh(ImportAssetOptions options = ImportAssetOptions.Default)
        {
            Assets.Current.Refresh();
            Refreshed();
        }

        public static void ImportAsset(string path, ImportAssetOptions options = ImportAssetOptions.Default)
        {
            Assets.Current.Import(path, options.HasFlag(ImportAssetOptions.ForceUpdate));
            Refreshed();
        }

        public static void CreateAsset(Object target, string path)
        {
            if (AssetPathToGUID(Path.GetDirectoryName(path).Replace('\\', '/')) == "" && Path.GetDirectoryName(path) != "Assets")
                throw new InvalidOperationException($"Creating asset at path {path} failed.");
            (target.name, target.FileId) = (Path.GetFileNameWithoutExtension(path), target is Material ? 2100000 : 11400000);
            Assets.Write(path, "");
            var asset = target.Asset = Assets.Current.Load(path);
            asset.Objects = new[] { target }.ToList();
            asset.Save();
        }

        public static void SaveAssets() => Assets.Current.Loaded.Keys.ToList().ForEach(guid => SaveAssetIfDirty(new GUID { Text = guid }));

        public static void SaveAssetIfDirty(GUID guid)
        {
            if (Assets.Current.Loaded.TryGetValue(guid.Text, out var asset) && asset.Objects.Exists(EditorUtility.IsDirty))
                asset.Save();
        }

        static partial void Refreshed();
    }

    public class AssetPostprocessor
    {
        internal static void Announce(string[] imported)
        {
            foreach (var type in TypeCache.GetTypesDerivedFrom<AssetPostprocessor>())
                type.GetMethod("OnPostprocessAllAssets", BindingFlags.Static | BindingFlags.NonPublic)?.Invoke(null, new object[] { imported, new string[0], new string[0], new string[0] });
        }
    }

    public static partial class FileUtil
    {
        public static string GetPhysicalPath(string logicalPath) => logicalPath;
    }

    public partial class MonoScript
    {
        public static MonoScript FromMonoBehaviour(MonoBehaviour behaviour) => Of(behaviour.GetType());
        public static MonoScript FromScriptableObject(ScriptableObject scriptable) => Of(scriptable.GetType());

        /// <summary>A class that is not named after its file gets a script that is no asset.</summary>
        static MonoScript Of(Type type) => new MonoScript
        {
            Asset = Layouts.ScriptGuid(type) != null || Environment.GetEnvironmentVariable("UNITYHOST_SCRIPTS").Split('\n').Contains(type.Name + ".cs") ? new Asset() : null,
        };
    }

    public partial class EditorBuildSettingsScene
    {
        public EditorBuildSettingsScene(string path, bool enabled) => (this.path, this.enabled) = (path, enabled);

        public string path { get; set; }
        public bool enabled { get; set; }
    }

    public partial class EditorBuildSettings : Object
    {
        /// <summary>As in Unity 6, the active Build Profile's list takes the place of the shared one.</summary>
        public static EditorBuildSettingsScene[] scenes
        {
            get => Build.Profile.BuildProfile.Active?.scenes ?? globalScenes;
            set => _ = Build.Profile.BuildProfile.Active is { } profile ? profile.scenes = value : globalScenes = value;
        }

        internal static EditorBuildSettingsScene[] globalScenes
        {
            get => Assets.Settings("EditorBuildSettings")?.NativeData["m_Scenes"].Children
                .Select(scene => new EditorBuildSettingsScene((string)scene["path"].Value, Convert.ToBoolean(scene["enabled"].Value))).ToArray() ?? new EditorBuildSettingsScene[0];
            set
            {
                var settings = Assets.Settings("EditorBuildSettings");
                settings.Set("m_Scenes", value.Select(scene => new Saved { enabled = scene.enabled, path = scene.path, guid = AssetDatabase.AssetPathToGUID(scene.path) }).ToArray());
                settings.NativeData["m_Scenes"].Element = Codec.Capture("data", typeof(Saved), null);
                settings.Dirty = true;
            }
        }

        [Serializable]
        sealed class Saved
        {
            public bool enabled;
            public string path, guid;
        }
    }
}

namespace UnityEditor.Build.Profile
{
    sealed class BuildProfile : Object
    {
        internal static BuildProfile Active;
        public EditorBuildSettingsScene[] scenes = { };

        public bool overrideGlobalScenes => true;

        public static BuildProfile GetActiveBuildProfile() => Active;

        /// <summary>Until the next reload, a profile with no scenes is active; with no path, none is.</summary>
        [HostCommand("user.buildProfile")]
        static string Activate(string path) => (Active = path == "" ? null : new BuildProfile { Asset = new Asset { Path = path } })?.Asset.Path;
    }
}

namespace UnityEngine
{
    public static partial class Resources
    {
        public static T[] FindObjectsOfTypeAll<T>() => Native.State<Object.Table>().ById.Values.Where(each => each != null).OfType<T>().ToArray();
    }
}

namespace UnityEditorInternal
{
    public partial class InternalEditorUtility
    {
        public static string[] tags => "Untagged Respawn Finish EditorOnly MainCamera Player GameController".Split(' ')
            .Concat(Assets.Settings("TagManager")?.NativeData["tags"].Children.Select(tag => (string)tag.Value) ?? new string[0]).ToArray();

        public static void RemoveTag(string tag) => Assets.Settings("TagManager").NativeData["tags"].Children.RemoveAll(each => (string)each.Value == tag);
    }
}
