using System.Collections.Generic;
using System.Linq;
using UnityEngine;
using UnityEngine.SceneManagement;

namespace UnityCli.Editor
{
    /// <summary>Where a primitive works: the request's <c>document</c>, else its <c>scene</c>, else every loaded scene.</summary>
    sealed class Scope
    {
        public Scope(Args args, Turn turn)
        {
            if (args.Has("document"))
            {
                var document = turn.State<Documents>()[args.String("document")];
                Scenes = new List<(string, Scene)> { (args.String("document"), document.Scene) };
                PrefabRoot = document.PrefabRoot;
                return;
            }
            var wanted = args.String("scene", null);
            if (wanted == PrefabMode.Handle)
            {
                var stage = PrefabMode.Stage ?? throw PrimitiveException.NotFound("Prefab Mode has been closed.");
                Scenes = new List<(string, Scene)> { (stage.assetPath, stage.scene) };
                PrefabRoot = stage.prefabContentsRoot;
                return;
            }
            Scenes = ScenePrimitives.Open(turn).Where(open => open.scene.isLoaded && (wanted == null || open.handle == wanted)).ToList();
        }

        public List<(string handle, Scene scene)> Scenes { get; }
        public GameObject PrefabRoot { get; }

        /// <summary>Where a new object without a parent goes.</summary>
        public Scene Home => Scenes.Count == 1 ? Scenes[0].scene : SceneManager.GetActiveScene();

        /// <summary>Null if the object is outside the scope, as an asset is.</summary>
        public string HandleOf(GameObject gameObject)
        {
            // Prefab Mode puts a canvas or the like of its own around the prefab.
            if (PrefabRoot != null && PrefabRoot.transform.parent != null && !gameObject.transform.IsChildOf(PrefabRoot.transform))
                return null;
            var scene = gameObject.scene;
            foreach (var (handle, candidate) in Scenes)
            {
                if (candidate == scene)
                    return handle;
            }
            return null;
        }
    }
}
