using System.Collections.Generic;
using System.Linq;
using UnityEngine;

namespace UnityCli.Editor
{
    /// <summary>
    /// The objects of each name, kept for a call so that a batch reads every name once. Entries are only ever added, so
    /// whoever takes them must check them. A second object of a name that a script or a person adds in mid-call is not seen.
    /// </summary>
    sealed class Names
    {
        readonly Dictionary<string, HashSet<Transform>> byName = new Dictionary<string, HashSet<Transform>>();
        readonly HashSet<object> indexed = new HashSet<object>();
        int lookUps;

        /// <summary>The one visible object of that name in the scope. Null means that only a walk can tell.</summary>
        public Transform Only(string name, Scope scope)
        {
            // One walk is cheaper than an index.
            if (++lookUps == 1)
                return null;
            foreach (var (_, scene) in scope.Scenes.Where(open => indexed.Add(open.scene)))
            {
                foreach (var root in scene.GetRootGameObjects())
                    AddSubtree(root.transform);
            }
            var found = byName.TryGetValue(name, out var known)
                ? known.Where(each => each != null && each.name == name && IsListed(each, scope)).Take(2).ToList()
                : null;
            return found is { Count: 1 } ? found[0] : null;
        }

        public void AddSubtree(Transform root)
        {
            foreach (var transform in indexed.Count > 0 ? Objects.Subtree(root) : Enumerable.Empty<Transform>())
                Add(transform);
        }

        public void Add(Transform transform)
        {
            var name = transform.name;
            if (!byName.TryGetValue(name, out var named))
                byName[name] = named = new HashSet<Transform>();
            named.Add(transform);
        }

        static bool IsListed(Transform transform, Scope scope)
        {
            var top = scope.PrefabRoot != null ? scope.PrefabRoot.transform.parent : null;
            for (var level = transform; level != null && level != top; level = level.parent)
            {
                if (!Siblings.IsVisible(level))
                    return false;
            }
            return scope.HandleOf(transform.gameObject) != null;
        }
    }
}
