using UnityEditor;

namespace UnityCli.Editor
{
    /// <summary>
    /// The receipts of the latest commits. SessionState lives exactly as long as the unsaved changes that they made, so a
    /// bridge that died before it heard the answer can learn here whether a call took effect.
    /// </summary>
    static class CommitLog
    {
        // A write whose receipt has been dropped is as forgotten as one whose outcome the bridge has dropped.
        const int Capacity = 4096;
        const string CountKey = "UnityCli.Commits";

        public static void Note(string receipt)
        {
            var count = SessionState.GetInt(CountKey, 0);
            SessionState.SetString(Key(count % Capacity), receipt);
            SessionState.SetInt(CountKey, count + 1);
        }

        [Primitive("commits.has")]
        static object Has(Args args, Turn turn)
        {
            var receipt = args.String("receipt");
            for (var slot = 0; slot < Capacity; slot++)
            {
                if (SessionState.GetString(Key(slot), "") == receipt)
                    return true;
            }
            return false;
        }

        static string Key(int slot) => "UnityCli.Commit." + slot;
    }
}
