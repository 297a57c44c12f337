using System.Collections.Generic;

namespace UnityCli.Editor
{
    /// <summary>What a turn remembers about the hierarchy.</summary>
    sealed class Caches
    {
        public readonly Dictionary<object, Siblings> Siblings = new Dictionary<object, Siblings>();
        public Names Names = new Names();
        public Referrers Referrers;

        /// <summary>For after a change whose reach is not known, such as an import.</summary>
        public static void Clear(Turn turn)
        {
            turn.State<Caches>().Siblings.Clear();
            turn.State<Caches>().Names = new Names();
            turn.State<Caches>().Referrers = null;
        }
    }
}
