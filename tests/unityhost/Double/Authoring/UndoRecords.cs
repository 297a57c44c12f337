using System;
using System.Collections.Generic;
using System.Linq;
using UnityDouble;
using UnityEngine;
using UnityEngine.SceneManagement;
using Object = UnityEngine.Object;

namespace UnityDouble
{
    /// <summary>A change that dirties its scene, and that is forgotten when the scene closes.</summary>
    abstract class SceneRecord : IUndoRecord
    {
        public SceneData Scene;

        public void Undo() => Swap(-1);
        public void Redo() => Swap(1);

        /// <summary>Exchanges the recorded state with the present one.</summary>
        protected abstract void Swap();

        void Swap(int edits)
        {
            Swap();
            if (Scene != null)
                Scene.Edits += edits;
        }
    }

    /// <summary>An object that comes or goes, with its children.</summary>
    sealed class Presence : SceneRecord
    {
        readonly Object target;
        Transform parent;
        int index;

        public Presence(Object target) => this.target = target;

        public void Set(bool present)
        {
            var root = target is GameObject ? Hierarchy.TransformOf(target) : null;
            if (target is Component component && present)
                component.Owner.Components.Insert(index, component);
            else if (target is Component leaving)
                leaving.Owner.Components.RemoveAt(index = leaving.Owner.Components.IndexOf(leaving));
            else if (root is not null && present)
                Hierarchy.Attach(root, parent, root.SceneData, index);
            else if (root is not null)
            {
                (parent, index) = (root.Parent, root.GetSiblingIndex());
                Hierarchy.Detach(root);
            }
            (root is null ? new List<Object> { target } : Hierarchy.Parts(root)).ForEach(part => part.Destroyed = !present);
            target.Instance?.Removed.Remove(target.Source);
            if (!present && target.Instance is { } instance && !ReferenceEquals(instance.Root, root))
                instance.Removed.Add(target.Source);
        }

        protected override void Swap() => Set(target.Destroyed);
    }

    sealed class Place : SceneRecord
    {
        readonly Transform transform;
        (Transform parent, SceneData scene, int index) other;

        public Place(Transform transform) => (this.transform, other) = (transform, (transform.Parent, transform.SceneData, transform.GetSiblingIndex()));

        protected override void Swap()
        {
            var now = (transform.Parent, transform.SceneData, transform.GetSiblingIndex());
            Hierarchy.Attach(transform, other.parent, other.scene, other.index);
            other = now;
        }
    }

    sealed class TransformSwap : SceneRecord
    {
        public Transform Absent, Present;

        protected override void Swap() => (Absent, Present) = (Present, Hierarchy.SwapTransform(Present, Absent));
    }

    sealed class Values : SceneRecord
    {
        public readonly Object Target;
        Node data;
        List<string> overridden;

        public Values(Object target) => (Target, data, overridden) = (target, target.Capture(), target.Overridden.ToList());

        public bool Differs => !Node.Same(data, Target.Capture()) || !overridden.SequenceEqual(Target.Overridden);

        protected override void Swap()
        {
            var now = Target.Capture();
            Target.Restore(data);
            (data, overridden, Target.Overridden) = (now, Target.Overridden, overridden);
        }
    }

    /// <summary>All of a subtree: its objects, their values and their prefab links.</summary>
    sealed class WholeHierarchy : SceneRecord
    {
        readonly Transform root;
        List<PartState> other;

        public WholeHierarchy(Transform root) => (this.root, other) = (root, Take(root));

        protected override void Swap()
        {
            var now = Take(root);
            now.ForEach(state => state.Part.Destroyed = true);
            other.ForEach(state => state.Restore());
            other = now;
        }

        static List<PartState> Take(Transform root) => Hierarchy.Parts(root).ConvertAll(part => new PartState
        {
            Part = part, Data = part.Capture(), Source = part.Source, Instance = part.Instance, Overridden = part.Overridden.ToList(),
            Removed = part.Instance?.Removed.ToList(), Components = (part as GameObject)?.Components.ToList(), Children = (part as Transform)?.Children.ToList(),
        });

        sealed class PartState
        {
            public Object Part, Source;
            public Node Data;
            public PrefabInstance Instance;
            public List<string> Overridden;
            public List<Object> Removed;
            public List<Component> Components;
            public List<Transform> Children;

            public void Restore()
            {
                (Part.Destroyed, Part.Source, Part.Instance, Part.Overridden) = (false, Source, Instance, Overridden);
                Part.Restore(Data);
                if (Instance is not null)
                    Instance.Removed = Removed;
                if (Part is GameObject gameObject)
                    gameObject.Components = Components;
                if (Part is Transform transform)
                    (transform.Children = Children).ForEach(child => child.Parent = transform);
            }
        }
    }
}

namespace UnityEditor
{
    public partial class Undo
    {
        static readonly List<Values> watched = new List<Values>();

        public static void RecordObject(Object target, string name) => watched.Add(new Values(target));
        public static void RegisterCompleteObjectUndo(Object[] targets, string name) => Array.ForEach(targets, target => Note(new Values(target), target, name));
        public static void RegisterCreatedObjectUndo(Object target, string name) => Note(new Presence(target), target, name);
        public static void RegisterFullObjectHierarchyUndo(Object target, string name) => Note(new WholeHierarchy(Hierarchy.TransformOf(target)), target, name);

        public static void DestroyObjectImmediate(Object target)
        {
            if (Hierarchy.MayDestroy(target))
                Note(new Presence(target), target, "Delete").Set(false);
        }

        public static Component AddComponent(GameObject gameObject, Type type)
        {
            var before = gameObject.Components.ToList();
            var added = gameObject.AddComponent(type);
            foreach (var each in gameObject.Components.Except(before).ToList())
                Note(each is Transform fresh ? new TransformSwap { Absent = (Transform)before[0], Present = fresh } : (SceneRecord)new Presence(each), each, "Add Component");
            return added;
        }

        public static void SetTransformParent(Transform transform, Transform parent, bool worldPositionStays, string name)
        {
            Note(new Place(transform), transform, name);
            transform.SetParent(parent, worldPositionStays);
        }

        public static void RegisterChildrenOrderUndo(Object parent, string name) => Note(new WholeHierarchy((Transform)parent), parent, name);

        /// <summary>Public where it exists. Here it is not, since code that names it does not compile on 2022.3.0.</summary>
        internal static void SetSiblingIndex(Transform transform, int index, string name)
        {
            Note(new Place(transform), transform, name);
            transform.SetSiblingIndex(index);
        }

        public static void MoveGameObjectToScene(GameObject gameObject, Scene scene, string name)
        {
            Note(new Place(gameObject.transform), gameObject, name);
            SceneManager.MoveGameObjectToScene(gameObject, scene);
        }

        internal static void GetUndoList(List<string> undoList, out int undoCursor)
        {
            undoList.AddRange(history.Done.Concat(Enumerable.Reverse(history.Undone)).Select(step => step.Name));
            undoCursor = history.Done.Count - 1;
        }

        internal static void Forget(SceneData scene)
        {
            foreach (var steps in new[] { history.Done, history.Undone })
                steps.RemoveAll(step => step.Records.RemoveAll(record => record is Selection.Selected || (record as SceneRecord)?.Scene == scene) > 0 && step.Records.Count == 0);
        }

        static partial void Flush()
        {
            var changed = watched.FindAll(values => values.Differs);
            watched.Clear();
            changed.ForEach(values => Note(values, values.Target, "Modify"));
        }

        static T Note<T>(T record, Object target, string name) where T : SceneRecord
        {
            Flush();
            if ((record.Scene = Hierarchy.TransformOf(target)?.SceneData) != null)
                record.Scene.Edits++;
            Push(record, name);
            return record;
        }
    }
}
