using System;
using System.Collections.Generic;
using System.IO;
using System.Linq;
using UnityDouble;
using UnityEngine;
using UnityEngine.SceneManagement;
using Object = UnityEngine.Object;

namespace UnityDouble
{
    sealed class SceneData
    {
        public string Path = "", Name = "";
        public readonly List<Transform> Roots = new List<Transform>();
        public List<Object> Settings = new List<Object>(); // the documents that are no GameObjects
        public int Edits, SavedEdits;
        public bool IsClosed;
        public string OnDisk; // its file as the Editor last saw it

        public static SceneData Load(string path)
        {
            var scene = new SceneData { Path = path, Name = System.IO.Path.GetFileNameWithoutExtension(path) };
            var loaded = new FileReader(scene.OnDisk = File.ReadAllText(Assets.OnDisk(path)), new Dictionary<long, Object>(), null);
            loaded.Roots.ForEach(root => Hierarchy.Attach(root, null, scene));
            scene.Settings = loaded.Others;
            return scene;
        }

        public void Close()
        {
            Roots.SelectMany(Hierarchy.Parts).ToList().ForEach(part => part.Destroyed = true);
            // Whatever is still reachable is copied at each reload.
            var table = Native.State<Object.Table>().ById;
            foreach (var gone in table.Values.Where(each => Hierarchy.TransformOf((each as PrefabInstance)?.Root ?? each)?.SceneData == this).Concat(Settings).ToList())
                table.Remove(gone.GetInstanceID());
            IsClosed = true;
            Scenes.Current.Open.Remove(this);
            UnityEditor.Undo.Forget(this);
        }
    }

    sealed class Scenes
    {
        public readonly List<SceneData> Open = new List<SceneData> { new SceneData() };
        public SceneData KeptAcrossLoads;
        public SceneData InPrefabMode;
        SceneData active;

        public static Scenes Current => Native.State<Scenes>();

        public SceneData Active
        {
            get => Open.Contains(active) ? active : Open[0];
            set => active = value;
        }

        /// <summary>Where Unity would stop in a dialog, the double logs that and answers "Ignore".</summary>
        public void AskAboutChangedFiles()
        {
            foreach (var scene in Open.Where(scene => scene.Path != "" && File.Exists(Assets.OnDisk(scene.Path))))
            {
                if (scene.OnDisk != (scene.OnDisk = File.ReadAllText(Assets.OnDisk(scene.Path))))
                    Debug.LogError("Dialog: The open scene(s) have been modified externally");
            }
        }

        public Scene Add(SceneData scene, bool alone)
        {
            if (alone && new Scene(InPrefabMode).isDirty)
                Debug.LogError("Dialog: Prefab Has Been Modified");
            if (alone)
                Open.ToList().ForEach(other => other.Close());
            Open.Add(scene);
            return new Scene(scene);
        }
    }
}

namespace UnityEngine.SceneManagement
{
    public partial struct Scene
    {
        internal readonly SceneData Data;

        internal Scene(SceneData data) => Data = data;

        public string name => Data?.Name;
        public string path => Data?.Path;
        public bool isLoaded => IsValid();
        public bool isDirty => IsValid() && Data.Edits != Data.SavedEdits;
        public int rootCount => IsValid() ? Data.Roots.Count : 0;

        public static bool operator ==(Scene a, Scene b) => a.Data == b.Data;
        public static bool operator !=(Scene a, Scene b) => a.Data != b.Data;
        public override bool Equals(object other) => other is Scene scene && scene == this;
        public override int GetHashCode() => Data?.GetHashCode() ?? 0;

        public bool IsValid() => Data is { IsClosed: false };
        public GameObject[] GetRootGameObjects() => Data.Roots.Select(root => root.Owner).ToArray();
    }

    public partial class SceneManager
    {
        public static int sceneCount => Scenes.Current.Open.Count;

        public static Scene GetSceneAt(int index) => new Scene(Scenes.Current.Open[index]);
        public static Scene GetActiveScene() => new Scene(Scenes.Current.Active);
        public static Scene GetSceneByPath(string path) => new Scene(Scenes.Current.Open.Find(scene => scene.Path == path));

        /// <summary>False also for the scene that is active already.</summary>
        public static bool SetActiveScene(Scene scene) => scene != GetActiveScene() && (Scenes.Current.Active = scene.Data) != null;

        public static void MoveGameObjectToScene(GameObject gameObject, Scene scene) => Hierarchy.Attach(
            gameObject.transform.Parent == null ? gameObject.transform : throw new ArgumentException("Gameobject is not a root in a scene"), null, scene.Data);
    }
}

namespace UnityEditor.SceneManagement
{
    public enum OpenSceneMode { Single, Additive }

    public enum NewSceneMode { Single, Additive }

    public enum NewSceneSetup { EmptyScene, DefaultGameObjects }

    public sealed partial class EditorSceneManager : SceneManager
    {
        public static event Action<Scene, OpenSceneMode> sceneOpened;
        public static event Action<Scene, string> sceneSaving;
        public static event Action<Scene> sceneSaved;

        public static Scene OpenScene(string path, OpenSceneMode mode)
        {
            if (EditorApplication.isPlaying)
                throw new InvalidOperationException("This cannot be used during play mode.");
            if (AssetDatabase.AssetPathToGUID(path) == "")
                throw new ArgumentException($"Scene file not found: '{path}'.");
            if (mode == OpenSceneMode.Additive && GetSceneByPath(path).IsValid())
                return GetSceneByPath(path);
            var scene = Scenes.Current.Add(SceneData.Load(path), mode == OpenSceneMode.Single);
            Domain.Raise(sceneOpened, scene, mode);
            return scene;
        }

        public static Scene NewScene(NewSceneSetup setup, NewSceneMode mode)
        {
            var scene = Scenes.Current.Add(new SceneData(), mode == NewSceneMode.Single);
            if (setup == NewSceneSetup.EmptyScene)
                return scene;
            var camera = new GameObject("Main Camera") { tag = "MainCamera" };
            camera.AddComponent<Camera>().gameObject.AddComponent<AudioListener>().transform.localPosition = new Vector3(0, 1, -10);
            var light = new GameObject("Directional Light").AddComponent<Light>();
            (light.type, light.color, light.shadows) = (LightType.Directional, new Color(1, 0.95686275f, 0.8392157f), LightShadows.Soft);
            (light.transform.localPosition, light.transform.m_LocalEulerAnglesHint) = (new Vector3(0, 3, 0), new Vector3(50, -30, 0));
            light.transform.localRotation = new Quaternion(0.40821788f, -0.23456968f, 0.10938163f, 0.8754261f);
            return scene;
        }

        public static bool CloseScene(Scene scene, bool removeScene)
        {
            if (sceneCount == 1 || !scene.IsValid())
                return false;
            scene.Data.Close();
            return true;
        }

        public static bool SaveScene(Scene scene, string path = "", bool saveAsCopy = false)
        {
            var data = scene.Data;
            path = path == "" ? data.Path : path;
            Domain.Raise(sceneSaving, scene, path);
            if (saveAsCopy)
            {
                path = Path.Combine(Application.dataPath, "..", path);
                Directory.CreateDirectory(Path.GetDirectoryName(path));
                File.WriteAllText(path, new FileWriter(data.Roots, data.Settings, isScene: true).Text);
                return true;
            }
            if (!Assets.Write(path, data.OnDisk = new FileWriter(data.Roots, data.Settings, isScene: true).Text))
                return false;
            (data.Path, data.Name, data.SavedEdits) = (path, Path.GetFileNameWithoutExtension(path), data.Edits);
            Domain.Raise(sceneSaved, scene);
            return true;
        }
    }

    public sealed partial class PrefabStage : Object
    {
        public Scene scene => new Scene(Scenes.Current.InPrefabMode);
        public string assetPath => scene.path;
        public GameObject prefabContentsRoot => scene.Data.Roots[0].GetChild(0).gameObject;
    }

    public static partial class PrefabStageUtility
    {
        public static PrefabStage GetCurrentPrefabStage() => Scenes.Current.InPrefabMode == null ? null : new PrefabStage();
    }
}

namespace UnityEditor
{
    public partial struct GlobalObjectId
    {
        public ulong targetObjectId { get; private set; }
        public ulong targetPrefabId { get; private set; }
        string guid;

        public static void GetGlobalObjectIdsSlow(Object[] objects, GlobalObjectId[] ids)
        {
            for (var i = 0; i < objects.Length; i++)
                ids[i] = Of(objects[i]);
        }

        public static bool TryParse(string text, out GlobalObjectId id)
        {
            var parts = text.Split('-');
            id = new GlobalObjectId { guid = parts[2], targetObjectId = ulong.Parse(parts[3]), targetPrefabId = ulong.Parse(parts[4]) };
            return true;
        }

        public static Object GlobalObjectIdentifierToObjectSlow(GlobalObjectId id) =>
            SceneManager.GetSceneByPath(AssetDatabase.GUIDToAssetPath(id.guid)).Data?.Roots.SelectMany(Hierarchy.Parts)
                .FirstOrDefault(part => (Of(part).targetObjectId, Of(part).targetPrefabId) == (id.targetObjectId, id.targetPrefabId));

        /// <summary>An object that has not been saved yet has none.</summary>
        static GlobalObjectId Of(Object part) => (part.Instance ?? part).FileId == 0 ? default : new GlobalObjectId
        {
            targetObjectId = (ulong)FileWriter.IdOf(part.Source ?? part),
            targetPrefabId = part.Source is null ? 0 : (ulong)FileWriter.IdOf(part.Instance),
        };
    }
}
