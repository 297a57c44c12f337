using System;
using System.Collections.Generic;
using UnityEditor;
using UnityEngine;
using UnityEngine.SceneManagement;
using Object = UnityEngine.Object;

namespace UnityCli.Editor
{
    /// <summary>The user's scenes that a turn has changed.</summary>
    sealed class ChangedScenes : HashSet<Scene> { }

    /// <summary>
    /// The one way in which primitives change an object: with Undo in the user's scenes, and without it in assets and in
    /// the turn's own documents, which the bridge's journal covers.
    /// </summary>
    readonly struct Change
    {
        readonly Turn turn;

        public Change(Turn turn, Scene scene)
        {
            if (!turn.Writes)
                throw PrimitiveException.NotAllowed("A call that only reads or previews cannot change anything.");
            this.turn = turn;
            IsUndoable = scene.IsValid() && !turn.State<Documents>().Holds(scene);
            if (IsUndoable && PrefabMode.Stage is { } stage && stage.scene == scene)
                PrefabMode.RequireChangeable(stage);
            // The change could never be saved.
            else if (IsUndoable && !scene.isDirty)
                DiskChanges.RequireCurrent(scene);
            if (IsUndoable)
                turn.State<ChangedScenes>().Add(scene);
        }

        public Change(Turn turn, Object target) : this(turn, SceneOf(target)) { }

        public bool IsUndoable { get; }
        public InteractionMode Mode => IsUndoable ? InteractionMode.UserAction : InteractionMode.AutomatedAction;

        public static Scene SceneOf(Object target) => Objects.TransformOf(target) is { } transform ? transform.gameObject.scene : default;

        /// <summary>Runs setters of <paramref name="target"/>.</summary>
        public void Set(Object target, Action setters)
        {
            if (IsUndoable)
                Undo.RecordObject(target, turn.Name);
            setters();
            if (PrefabUtility.IsPartOfPrefabInstance(target))
                PrefabUtility.RecordPrefabInstancePropertyModifications(target);
            if (IsUndoable)
                Undo.FlushUndoRecordObjects();
            else
                EditorUtility.SetDirty(target);
        }

        public void Apply(SerializedObject edited)
        {
            if (IsUndoable)
                edited.ApplyModifiedProperties();
            else
                edited.ApplyModifiedPropertiesWithoutUndo();
        }

        public void Created(Object target)
        {
            if (IsUndoable)
                Undo.RegisterCreatedObjectUndo(target, turn.Name);
        }

        public Component Add(GameObject gameObject, Type type) => IsUndoable ? Undo.AddComponent(gameObject, type) : gameObject.AddComponent(type);

        public void Destroy(Object target)
        {
            var name = target is Component ? $"the {target.GetType().Name} of '{target.name}'" : $"'{target.name}'";
            if (IsUndoable)
                Undo.DestroyObjectImmediate(target);
            else
                Object.DestroyImmediate(target);
            // Unity only logs a refusal.
            if (target != null)
                throw PrimitiveException.NotAllowed($"Unity did not remove {name}. Another component may depend on it; the console says why.");
        }

        /// <summary>Keeps the local pose. With no parent, it becomes a root of the scene that it is in.</summary>
        public void SetParent(Transform transform, Transform parent)
        {
            if (!IsUndoable)
                transform.SetParent(parent, false);
            else if (parent == null || parent.gameObject.scene == transform.gameObject.scene)
                Undo.SetTransformParent(transform, parent, false, turn.Name);
            else
            {
                // Only a root can change scenes.
                Undo.SetTransformParent(transform, null, false, turn.Name);
                turn.State<ChangedScenes>().Add(parent.gameObject.scene);
                Undo.MoveGameObjectToScene(transform.gameObject, parent.gameObject.scene, turn.Name);
                Undo.SetTransformParent(transform, parent, false, turn.Name);
            }
        }

        public void SetSiblingIndex(Transform transform, int index)
        {
            if (IsUndoable && Reflected.SetSiblingIndex != null)
            {
                Reflected.SetSiblingIndex(transform, index, turn.Name);
                return;
            }
            // The first is what Unity's own menu items do. A root has no parent to record, but the second keeps its old place.
            if (IsUndoable && transform.parent != null)
                Undo.RegisterChildrenOrderUndo(transform.parent, turn.Name);
            else if (IsUndoable)
                Undo.SetTransformParent(transform, null, false, turn.Name);
            transform.SetSiblingIndex(index);
        }
    }
}
