using System;
using System.Collections.Generic;
using System.Linq;
using UnityEditor;
using UnityEngine;

namespace UnityCli.Editor
{
    /// <summary>Reads GameObjects in bulk.</summary>
    static class HierarchyPrimitives
    {
        /// <summary>One page of the objects that meet every given condition, depth first, and how many there are in all.</summary>
        [Primitive("hierarchy.find")]
        static object Find(Args args, Turn turn)
        {
            var scope = new Scope(args, turn);
            var matches = Matcher(args);
            long offset = args.Long("offset"), end = offset + args.Long("limit"), total = 0;
            var page = new List<Transform>();
            foreach (var transform in Candidates(args, scope, turn))
            {
                if (matches(transform.gameObject) && total++ >= offset && total <= end)
                    page.Add(transform);
            }
            return Describe(page, total, scope, turn);
        }

        /// <summary>A null row for each id that is not that of a visible object of the scope.</summary>
        [Primitive("hierarchy.get")]
        static object Get(Args args, Turn turn)
        {
            var scope = new Scope(args, turn);
            var found = args.List("ids")
                .Select(id => Objects.TransformOf(UnityVersions.ObjectOf((long)id)))
                .Select(transform => transform != null && Siblings.IsVisible(transform) && scope.HandleOf(transform.gameObject) != null ? transform : null)
                .ToList();
            return Describe(found, found.Count, scope, turn);
        }

        [Primitive("hierarchy.poses")]
        static object Poses(Args args, Turn turn) => args.List("ids").Select(id => Pose(Objects.TransformOf(Objects.Require((long)id))));

        [Primitive("hierarchy.lineage")]
        static object Lineage(Args args, Turn turn)
        {
            var poses = new Stack<float[]>();
            for (var level = args.Transform(); level != null; level = level.parent)
                poses.Push(Pose(level));
            return poses;
        }

        [Primitive("hierarchy.reference")]
        static object Reference(Args args, Turn turn)
        {
            var places = new Places(turn);
            return new { reference = places.Reference(args.Target()), places = places.Rows };
        }

        [Primitive("hierarchy.byGlobalId")]
        static object ByGlobalId(Args args, Turn turn) =>
            GlobalObjectId.TryParse(args.String("globalId"), out var id) ? GlobalObjectId.GlobalObjectIdentifierToObjectSlow(id).Id() : 0;

        static float[] Pose(Transform transform)
        {
            Vector3 position = transform.localPosition, scale = transform.localScale;
            var rotation = transform.localRotation;
            var pose = new[] { position.x, position.y, position.z, rotation.x, rotation.y, rotation.z, rotation.w, scale.x, scale.y, scale.z };
            return transform is RectTransform frame ? pose.Append(frame.rect.width).Append(frame.rect.height).ToArray() : pose;
        }

        /// <summary>All that can meet the conditions, and where a name is one of them, seldom more.</summary>
        static IEnumerable<Transform> Candidates(Args args, Scope scope, Turn turn)
        {
            var (name, levels) = (args.String("name", null), args.Int("depth", int.MaxValue));
            var isWholeScope = !args.Has("root") && !args.Has("parent") && !args.Has("depth");
            if (name != null && isWholeScope && turn.State<Caches>().Names.Only(name, scope) is { } only)
                return new[] { only };
            return Walk(Tops(args, scope, turn, levels == 0 ? name : null), levels);
        }

        static IEnumerable<Transform> Tops(Args args, Scope scope, Turn turn, string name)
        {
            if (args.Has("root"))
                return new[] { args.Transform("root") };
            if (args.Has("parent"))
                return Siblings.Under(turn, args.Transform("parent"), default).Named(name);
            if (scope.PrefabRoot != null)
                return new[] { scope.PrefabRoot.transform };
            return scope.Scenes.SelectMany(open => Siblings.Under(turn, null, open.scene).Named(name));
        }

        static IEnumerable<Transform> Walk(IEnumerable<Transform> tops, int levels)
        {
            var pending = new Stack<(Transform, int)>();
            foreach (var top in tops)
            {
                pending.Push((top, 0));
                while (pending.Count > 0)
                {
                    var (transform, level) = pending.Pop();
                    yield return transform;
                    for (var i = level < levels ? transform.childCount - 1 : -1; i >= 0; i--)
                    {
                        var child = transform.GetChild(i);
                        if (Siblings.IsVisible(child))
                            pending.Push((child, level + 1));
                    }
                }
            }
        }

        static Func<GameObject, bool> Matcher(Args args)
        {
            string name = args.String("name", null), tag = args.String("tag", null), component = args.String("component", null);
            var layer = args.Int("layer", -1);
            var activeOnly = args.Bool("activeOnly", false);
            var components = new List<Component>();
            bool HasComponent(GameObject gameObject)
            {
                gameObject.GetComponents(components);
                return components.Exists(each => each != null && (each.GetType().Name == component || each.GetType().FullName == component));
            }
            // CompareTag would log an error for a tag that is not defined.
            return gameObject => (name == null || gameObject.name == name) && (tag == null || gameObject.tag == tag)
                && (layer < 0 || gameObject.layer == layer) && (!activeOnly || gameObject.activeInHierarchy)
                && (component == null || HasComponent(gameObject));
        }

        static object Describe(List<Transform> transforms, long total, Scope scope, Turn turn)
        {
            var places = new Places(turn);
            var rows = transforms.ConvertAll(transform => transform == null ? null : Row(transform, places, scope));
            return new { total, rows, places = places.Rows };
        }

        static object[] Row(Transform transform, Places places, Scope scope)
        {
            var gameObject = transform.gameObject;
            var children = 0;
            for (var i = transform.childCount - 1; i >= 0; i--)
                children += Siblings.IsVisible(transform.GetChild(i)) ? 1 : 0;
            return new object[]
            {
                places.Add(transform), children, gameObject.activeSelf, gameObject.activeInHierarchy, gameObject.tag, gameObject.layer,
                scope.HandleOf(gameObject),
                Array.ConvertAll(gameObject.GetComponents<Component>(), each => new object[] { each.Id(), each == null ? null : each.GetType().FullName }),
                PrefabUtility.IsAnyPrefabInstanceRoot(gameObject) ? Instance(gameObject) : null,
            };
        }

        static string[] Instance(GameObject root)
        {
            if (PrefabUtility.IsPrefabAssetMissing(root))
                return new[] { "", "missing" };
            var path = PrefabUtility.GetPrefabAssetPathOfNearestInstanceRoot(root);
            return new[] { path, AssetPrimitives.IsPrefab(path) ? "prefab" : "model" };
        }
    }
}
