using System.Collections.Generic;
using System.Linq;
using UnityEditor;

namespace UnityCli.Editor
{
    /// <summary>Unity's Undo stack, on which the bridge knows its own steps by their names.</summary>
    static class HistoryPrimitives
    {
        /// <summary>Whether the turn, whose group is closed, has put anything on the stack. In doubt it has.</summary>
        public static bool HasStep(Turn turn) => Reflected.UndoList == null || Stack().done.LastOrDefault() == turn.Name;

        [Primitive("undo.recorded")]
        static object Recorded(Args args, Turn turn)
        {
            Undo.FlushUndoRecordObjects();
            turn.CloseUndoGroup();
            return HasStep(turn);
        }

        /// <summary>The names of the steps, each list in the order in which they were first done.</summary>
        [Primitive("undo.list")]
        static object List(Args args, Turn turn)
        {
            var (done, undone) = Stack();
            return new { done, undone, isWhole = Reflected.UndoList != null };
        }

        [Primitive("undo.perform")]
        static object Perform(Args args, Turn turn)
        {
            var redo = args.Bool("redo");
            var before = Stack().done;
            Step(redo);
            Caches.Clear(turn);
            // Unity does nothing, and says nothing, while something such as a drag is under way.
            if (Stack().done.SequenceEqual(before))
                throw PrimitiveException.Failed($"Unity did not {(redo ? "redo" : "undo")} the step. Finish what is under way in the Editor, and try again.");
            turn.OnRollback(() => Step(!redo));
            return null;
        }

        static void Step(bool redo)
        {
            if (redo)
                Undo.PerformRedo();
            else
                Undo.PerformUndo();
        }

        static (List<string> done, List<string> undone) Stack()
        {
            var steps = new List<string>();
            if (Reflected.UndoList == null)
            {
                // The public API names only the top step, and only while the current group has no name of its own.
                Undo.IncrementCurrentGroup();
                return (new List<string> { Undo.GetCurrentGroupName() }, steps);
            }
            var arguments = new object[] { steps, 0, false }.Take(Reflected.UndoList.GetParameters().Length).ToArray();
            Reflected.UndoList.Invoke(null, arguments);
            var done = (int)arguments[1] + 1;
            return (steps.Take(done).ToList(), steps.Skip(done).ToList());
        }
    }
}
