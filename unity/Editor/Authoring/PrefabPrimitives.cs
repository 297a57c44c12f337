using System.Collections.Generic;
using System.Linq;
using UnityEditor;
using UnityEngine;

namespace UnityCli.Editor
{
    /// <summary>Where an object of a prefab instance comes from, and making and breaking that link.</summary>
    static class PrefabPrimitives
    {
        public static void Save(GameObject root, string path, InteractionMode? linking = null)
        {
            bool saved;
            if (linking.HasValue)
                PrefabUtility.SaveAsPrefabAssetAndConnect(root, path, linking.Value, out saved);
            else
                PrefabUtility.SaveAsPrefabAsset(root, path, out saved);
            if (saved)
                return;
            var broken = Objects.Subtree(root.transform).Where(each => GameObjectUtility.GetMonoBehavioursWithMissingScriptCount(each.gameObject) > 0);
            var names = string.Join(", ", broken.Take(10).Select(each => $"'{each.name}'"));
            throw PrimitiveException.Failed($"Unity did not save '{path}'. " + (names == "" ? "The console says why."
                : $"It saves no prefab with a missing script, as on {names}. Restore the scripts, or remove them all in one atomic batch."));
        }

        /// <summary>The object, then its counterpart in each prefab that it comes through.</summary>
        public static IEnumerable<Object> Chain(Object target)
        {
            for (var level = target; level != null; level = PrefabUtility.GetCorrespondingObjectFromSource(level))
                yield return level;
        }

        [Primitive("prefab.save")]
        static object SaveAs(Args args, Turn turn)
        {
            var root = args.Transform().gameObject;
            if (PrefabUtility.IsPartOfPrefabInstance(root) && !PrefabUtility.IsOutermostPrefabInstanceRoot(root))
                throw PrimitiveException.NotAllowed(
                    $"'{root.name}' is only part of a prefab instance, which Unity cannot save as a prefab. Unpack the instance, or duplicate the part first.");
            Save(root, args.String("path"), args.Has("link") ? new Change(turn, root).Mode : (InteractionMode?)null);
            Caches.Clear(turn);
            return null;
        }

        /// <summary>A row for each link of the chain; <c>overrides</c> is about <c>property</c>, if that is given.</summary>
        [Primitive("prefab.levels")]
        static object Levels(Args args, Turn turn) => Chain(args.Target()).Select(level =>
        {
            string guid = null;
            var fileId = EditorUtility.IsPersistent(level) ? AssetPrimitives.FileIdOf(level, out guid) : 0;
            using var serialized = args.Has("property") ? new SerializedObject(level) : null;
            var overrides = serialized?.FindProperty(args.String("property"))?.prefabOverride ?? false;
            return new { path = AssetDatabase.GetAssetPath(level), guid, fileId, overrides };
        });

        [Primitive("prefab.instanceRoot")]
        static object InstanceRoot(Args args, Turn turn)
        {
            for (var level = args.Transform(); level != null; level = level.parent)
            {
                if (PrefabUtility.IsPartOfPrefabInstance(level.gameObject))
                    return PrefabUtility.GetOutermostPrefabInstanceRoot(level.gameObject).Id();
            }
            return null;
        }

        [Primitive("prefab.unpack")]
        static object Unpack(Args args, Turn turn)
        {
            var root = args.Transform().gameObject;
            if (!PrefabUtility.IsOutermostPrefabInstanceRoot(root))
                throw PrimitiveException.Invalid($"'{root.name}' is not the root of an outermost prefab instance.");
            var depth = args.Bool("completely") ? PrefabUnpackMode.Completely : PrefabUnpackMode.OutermostRoot;
            PrefabUtility.UnpackPrefabInstance(root, depth, new Change(turn, root).Mode);
            Caches.Clear(turn);
            return null;
        }
    }
}
