using System.Collections.Generic;
using System.Linq;
using UnityEngine;
using UnityEngine.SceneManagement;

namespace UnityCli.Editor
{
    /// <summary>
    /// The visible children of one parent, or the visible roots of one scene. Kept for a turn, so that naming each of
    /// 10,000 new siblings does not read the names of all the others.
    /// </summary>
    sealed class Siblings
    {
        const HideFlags Unlisted = HideFlags.HideInHierarchy | HideFlags.DontSaveInEditor;

        readonly Dictionary<string, List<Transform>> named = new Dictionary<string, List<Transform>>();
        readonly Dictionary<Transform, (string name, int index, int twin)> places = new Dictionary<Transform, (string, int, int)>();
        int all;

        public List<Transform> Visible { get; } = new List<Transform>();

        public static bool IsVisible(Transform transform) => (transform.gameObject.hideFlags & Unlisted) == 0;

        public static Siblings Of(Turn turn, Transform transform) => Under(turn, transform.parent, transform.gameObject.scene);

        public static Siblings Under(Turn turn, Transform parent, Scene scene)
        {
            var known = turn.State<Caches>().Siblings;
            var count = parent != null ? parent.childCount : scene.rootCount;
            // The count gives away what a script's callback has added or removed.
            if (known.TryGetValue(Key(parent, scene), out var siblings) && siblings.all == count)
                return siblings;
            siblings = known[Key(parent, scene)] = new Siblings();
            var children = parent != null ? Enumerable.Range(0, count).Select(parent.GetChild) : scene.GetRootGameObjects().Select(root => root.transform);
            foreach (var child in children)
                siblings.Add(child);
            return siblings;
        }

        /// <summary>Call it once <paramref name="transform"/> is the new last child of its parent.</summary>
        public static void Appended(Turn turn, Transform transform)
        {
            turn.State<Caches>().Names.AddSubtree(transform);
            if (turn.State<Caches>().Siblings.TryGetValue(Key(transform.parent, transform.gameObject.scene), out var siblings))
                siblings.Add(transform);
        }

        /// <summary>Call it when <paramref name="transform"/> changes its name or its place.</summary>
        public static void Forget(Turn turn, Transform transform)
        {
            turn.State<Caches>().Names.Add(transform);
            turn.State<Caches>().Siblings.Remove(Key(transform.parent, transform.gameObject.scene));
        }

        /// <summary>The visible ones of that name, or all of them if it is null.</summary>
        public IEnumerable<Transform> Named(string name) => name == null ? Visible : named.TryGetValue(name, out var twins) ? twins : Enumerable.Empty<Transform>();

        /// <summary>The twin is its place among the siblings of its name, or null if it has the name to itself.</summary>
        public (string name, int index, int? twin) PlaceOf(Transform transform) => places.TryGetValue(transform, out var place)
            ? (place.name, place.index, named[place.name].Count > 1 ? place.twin : (int?)null)
            : (transform.name, transform.GetSiblingIndex(), null);

        static object Key(Transform parent, Scene scene) => parent != null ? parent : (object)scene;

        void Add(Transform transform)
        {
            all++;
            if (!IsVisible(transform))
                return;
            var name = transform.name;
            if (!named.TryGetValue(name, out var twins))
                named[name] = twins = new List<Transform>();
            places[transform] = (name, Visible.Count, twins.Count);
            twins.Add(transform);
            Visible.Add(transform);
        }
    }
}
