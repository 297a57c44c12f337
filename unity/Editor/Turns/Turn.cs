using System;
using System.Collections.Generic;
using UnityEditor;
using UnityEngine;

namespace UnityCli.Editor
{
    /// <summary>One call's stay on the main thread. What a writing turn records with Undo becomes one step.</summary>
    sealed class Turn
    {
        readonly int undoGroup;
        readonly Dictionary<Type, object> states = new Dictionary<Type, object>();
        readonly List<Action> afterCommit = new List<Action>();
        readonly Stack<Action> onRollback = new Stack<Action>();
        readonly Stack<Action> onEnd = new Stack<Action>();
        bool rolledBack;

        public Turn(string name, string requestId, bool writes)
        {
            Name = name;
            RequestId = requestId;
            Writes = writes;
            if (!writes)
                return;
            // The bridge may first have to restore the files of a call that was killed.
            AssetDatabase.ReleaseCachedFileHandles();
            // What the user did last must not end up in our group, where a rollback would take it back.
            Undo.FlushUndoRecordObjects();
            Undo.IncrementCurrentGroup();
            Undo.SetCurrentGroupName(name);
            undoGroup = Undo.GetCurrentGroup();
        }

        /// <summary>The name of the Undo step.</summary>
        public string Name { get; }
        public string RequestId { get; }
        public bool Writes { get; }

        /// <summary>The one <typeparamref name="T"/> that this turn's primitives share.</summary>
        public T State<T>() where T : new()
        {
            if (!states.TryGetValue(typeof(T), out var state))
                states[typeof(T)] = state = new T();
            return (T)state;
        }

        /// <summary>Runs once the commit is noted and answered. For whatever can start a compilation or a reload.</summary>
        public void AfterCommit(Action action) => afterCommit.Add(action);

        /// <summary>Takes back what Undo does not cover. Runs after Undo's own revert, newest first.</summary>
        public void OnRollback(Action action) => onRollback.Push(action);

        /// <summary>Cleans up after a commit or a rollback alike, newest first.</summary>
        public void OnEnd(Action action) => onEnd.Push(action);

        /// <summary>Makes one step of all that the turn has recorded so far.</summary>
        public void CloseUndoGroup()
        {
            Undo.SetCurrentGroupName(Name);
            Undo.CollapseUndoOperations(undoGroup);
            Undo.IncrementCurrentGroup();
        }

        /// <param name="receipt">What the bridge will ask about if it does not hear that the commit happened. May be null.</param>
        public void Commit(string receipt)
        {
            if (Writes)
            {
                Undo.FlushUndoRecordObjects();
                CloseUndoGroup();
            }
            if (receipt != null)
                CommitLog.Note(receipt);
            RunAll(onEnd);
        }

        public void RunAfterCommit() => RunAll(afterCommit);

        public void Rollback()
        {
            if (rolledBack)
                return;
            rolledBack = true;
            if (Writes)
                onRollback.Push(RevertUndoGroup);
            RunAll(onRollback);
            RunAll(onEnd);
            // The bridge restores the call's files next.
            if (Writes)
                AssetDatabase.ReleaseCachedFileHandles();
        }

        void RevertUndoGroup()
        {
            Undo.FlushUndoRecordObjects();
            Undo.RevertAllDownToGroup(undoGroup);
            Undo.IncrementCurrentGroup();
        }

        static void RunAll(IEnumerable<Action> actions)
        {
            foreach (var action in new List<Action>(actions))
            {
                try
                {
                    action();
                }
                catch (Exception error)
                {
                    Debug.LogException(error);
                }
            }
        }
    }
}
