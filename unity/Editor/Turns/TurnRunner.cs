using System;
using System.Threading;

namespace UnityCli.Editor
{
    /// <summary>Serves the bridge on the main thread, which it keeps from a turn's begin to its commit or rollback.</summary>
    static class TurnRunner
    {
        static bool serving;

        /// <summary>Serves at most one turn that does any work, so that the Editor ticks between calls.</summary>
        public static void Serve(BridgeConnection bridge)
        {
            // A primitive that shows a progress bar or renders can make Unity tick again inside it.
            if (serving)
                return;
            serving = true;
            try
            {
                while (bridge.TryTake(0, out var request))
                {
                    if (request.Op != "begin")
                        bridge.Fail(request, new PrimitiveException(
                            "turn_expired", "The Editor heard nothing from the bridge for too long and rolled the call back. Run it again."));
                    else if (Begin(bridge, request))
                        return;
                }
            }
            finally
            {
                serving = false;
            }
        }

        /// <returns>False if the Editor declined, or the bridge had given up waiting.</returns>
        static bool Begin(BridgeConnection bridge, Request begin)
        {
            var state = EditorLink.ReportState();
            if (state.isBusy && !begin.Args.Bool("whileBusy", false))
            {
                bridge.Fail(begin, new PrimitiveException("editor_busy", "The Editor is busy."));
                return false;
            }
            var turn = new Turn(begin.Args.String("name"), begin.Args.String("requestId"), begin.Args.Bool("writes"));
            var batch = begin.Args.String("batch", "");
            Caches.TakeOver(turn, batch);
            var committed = false;
            var worked = false;
            try
            {
                bridge.Reply(begin, null);
                var quietMs = begin.Args.Int("quietMs");
                while (!committed && bridge.TryTake(quietMs, out var request))
                {
                    if (request.Op == "rollback")
                    {
                        turn.Rollback();
                        bridge.Reply(request, null);
                        break;
                    }
                    worked = true;
                    committed = Run(bridge, request, turn);
                    Heartbeat.Stamp();
                }
            }
            finally
            {
                Heartbeat.Running = turn.Name;
                if (committed)
                    turn.RunAfterCommit();
                else
                    turn.Rollback();
                Heartbeat.Running = null;
            }
            // A rollback can bring back objects that the names lack.
            if (committed || !turn.Writes)
                Caches.HandOn(turn, batch);
            return worked;
        }

        /// <returns>True if the request committed the turn.</returns>
        static bool Run(BridgeConnection bridge, Request request, Turn turn)
        {
            var commits = request.Op == "commit";
            Heartbeat.Running = request.Op;
            try
            {
                if (commits)
                    turn.Commit(request.Args.String("receipt", null));
                bridge.Reply(request, commits ? turn.Writes && HistoryPrimitives.HasStep(turn) : Primitives.Run(request.Op, request.Args, turn));
                return commits;
            }
            catch (Exception error) when (error is not ThreadAbortException)
            {
                bridge.Fail(request, error as PrimitiveException ?? PrimitiveException.Failed(error.Message, error.ToString()));
                return false;
            }
            finally
            {
                Heartbeat.Running = null;
            }
        }
    }
}
