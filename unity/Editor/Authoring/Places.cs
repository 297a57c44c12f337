using System.Collections.Generic;
using UnityEditor;
using UnityEngine;

namespace UnityCli.Editor
{
    /// <summary>Collects what the bridge needs to spell the hierarchy paths of the objects in one reply.</summary>
    sealed class Places
    {
        readonly Turn turn;
        readonly HashSet<Transform> seen = new HashSet<Transform>();
        readonly Stack<Transform> unseen = new Stack<Transform>();
        readonly Transform prefabModeRoot = PrefabMode.Stage?.prefabContentsRoot.transform;

        public Places(Turn turn) => this.turn = turn;

        /// <summary>[id, parent's id, name, twin, sibling index], parents before their children.</summary>
        public List<object[]> Rows { get; } = new List<object[]>();

        /// <returns>The id of its GameObject.</returns>
        public long Add(Transform transform)
        {
            for (var level = transform; level != null && seen.Add(level); level = ParentOf(level))
                unseen.Push(level);
            while (unseen.Count > 0)
            {
                var level = unseen.Pop();
                var parent = ParentOf(level);
                var isPrefabRoot = parent == null && (level == prefabModeRoot || !level.gameObject.scene.IsValid());
                var (name, index, twin) = isPrefabRoot ? (level.name, 0, null) : Siblings.Of(turn, level).PlaceOf(level);
                Rows.Add(new object[] { level.gameObject.Id(), parent == null ? 0 : parent.gameObject.Id(), name, twin, index });
            }
            return transform.gameObject.Id();
        }

        public object Reference(Object target)
        {
            if (target == null)
                return null;
            var transform = Objects.TransformOf(target);
            string guid = null;
            var isAsset = EditorUtility.IsPersistent(target);
            var fileId = isAsset ? AssetPrimitives.FileIdOf(target, out guid) : 0;
            return new
            {
                id = target.Id(),
                target.name,
                type = target.GetType().FullName,
                place = transform == null ? 0 : Add(transform),
                asset = isAsset ? AssetDatabase.GetAssetPath(target) : null,
                guid,
                fileId,
            };
        }

        Transform ParentOf(Transform transform) => transform == prefabModeRoot ? null : transform.parent;
    }
}
