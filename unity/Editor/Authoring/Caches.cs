using System.Collections.Generic;
using System.Diagnostics;
using UnityEditor;

namespace UnityCli.Editor
{
    /// <summary>What a turn remembers about the hierarchy.</summary>
    sealed class Caches
    {
        const int LongestGapMs = 500;

        static (string batch, Caches caches, Stopwatch since) handedOn;

        public Dictionary<object, Siblings> Siblings = new Dictionary<object, Siblings>();
        public Names Names = new Names();
        public Referrers Referrers;

        /// <summary>Starts a turn with the names that the previous command of its batch has just left. Any other turn drops them.</summary>
        public static void TakeOver(Turn turn, string batch)
        {
            if (batch != "" && handedOn.batch == batch && handedOn.since.ElapsedMilliseconds < LongestGapMs)
            {
                turn.State<Caches>().Names = handedOn.caches.Names;
                // A write goes by the order of siblings as it is now.
                if (!turn.Writes)
                    turn.State<Caches>().Siblings = handedOn.caches.Siblings;
            }
            handedOn = default;
        }

        /// <summary>Leaves the names to the batch's next command, unless a running game can change them meanwhile.</summary>
        public static void HandOn(Turn turn, string batch)
        {
            if (batch != "" && !EditorApplication.isPlayingOrWillChangePlaymode)
                handedOn = (batch, turn.State<Caches>(), Stopwatch.StartNew());
        }

        /// <summary>For after a change whose reach is not known, such as an import.</summary>
        public static void Clear(Turn turn)
        {
            turn.State<Caches>().Siblings.Clear();
            turn.State<Caches>().Names = new Names();
            turn.State<Caches>().Referrers = null;
        }
    }
}
