using System.Linq;
using UnityEditor;

namespace UnityCli.Editor
{
    static class SelectionPrimitives
    {
        [Primitive("selection.ids")]
        static object Ids(Args args, Turn turn) => Selection.objects.Select(Objects.Id);

        /// <summary>Says what and where the objects <c>ids</c> are.</summary>
        [Primitive("selection.describe")]
        static object Describe(Args args, Turn turn)
        {
            var scenes = new Scope(args, turn);
            return args.List("ids").Select(id => Objects.Require((long)id)).Select(target =>
            {
                var scene = Objects.TransformOf(target) is { } transform ? scenes.HandleOf(transform.gameObject) : null;
                var location = scene != null ? "scene"
                    : EditorUtility.IsPersistent(target) ? "asset"
                    : PrefabMode.Stage is { } stage && stage.scene == Change.SceneOf(target) ? "prefab_mode" : "other";
                var path = location == "asset" ? AssetDatabase.GetAssetPath(target) : "";
                return new { instanceID = target.Id(), target.name, type = target.GetType().FullName, location, path, scene };
            });
        }

        /// <summary>After the commit, so that Unity's Undo step keeps the name by which a selection is known.</summary>
        [Primitive("selection.set")]
        static object Set(Args args, Turn turn)
        {
            var objects = args.List("ids").Select(id => Objects.Require((long)id)).ToArray();
            turn.AfterCommit(() => Selection.objects = objects);
            return null;
        }
    }
}
