using System;
using System.Linq;
using UnityEditor;
using UnityEngine;
using Store = UnityCli.Editor.Reflected.Console;

namespace UnityCli.Editor
{
    /// <summary>
    /// Reads the console. A cursor is a row number, with what shows that the rows before it are still the same: a count
    /// of the clearings seen, since a replayed game logs the same lines again, and a hash of the previous row.
    /// </summary>
    static class ConsoleReader
    {
        const string ClearingsKey = "UnityCli.ConsoleClearings";
        const string RowsKey = "UnityCli.ConsoleRows";

        static int loggedSinceLook;

        static bool IsCollapsed => Store.IsComplete && (Store.GetFlags() & ConsoleRows.CollapseFlag) != 0;

        [InitializeOnLoadMethod]
        static void Subscribe()
        {
            Listen();
            // Unity can stop calling back when Play Mode ends.
            EditorApplication.playModeStateChanged += _ => Listen();
            AssemblyReloadEvents.beforeAssemblyReload += LookForClearing;
            EditorApplication.update += () =>
            {
                // Lifting Collapse at every tick would make Unity sort the console each time.
                if (loggedSinceLook > 0 && !IsCollapsed)
                    LookForClearing();
            };
        }

        static void Listen()
        {
            Application.logMessageReceived -= Count;
            Application.logMessageReceived += Count;
        }

        static void Count(string message, string stackTrace, LogType type) => loggedSinceLook++;

        /// <summary>Without a cursor, the newest rows that match; with one, the oldest after it. Either way oldest first.</summary>
        [Primitive("console.read")]
        static object Read(Args args, Turn turn)
        {
            LookForClearing();
            using var rows = new ConsoleRows();
            var (types, count, text) = (args.Strings("types"), args.Int("count"), args.String("containing", ""));
            var cursor = args.String("cursor", null);
            var from = cursor == null ? null : RowOf(cursor, rows);
            var order = cursor == null
                ? Enumerable.Range(0, rows.Count).Reverse()
                : Enumerable.Range(from ?? 0, rows.Count - (from ?? 0));
            var found = order.Select(rows.Read)
                .Where(row => types.Contains(row.type) && row.message.IndexOf(text, StringComparison.Ordinal) >= 0)
                .Take(count + 1).ToList();
            var hasMore = found.Count > count;
            return new
            {
                total = rows.Count,
                entries = found.Take(count).OrderBy(row => row.index).ToList(),
                hasMore,
                nextCursor = CursorAt(cursor != null && hasMore ? found[count].index : rows.Count, rows),
                wasCleared = cursor != null && from == null,
                EditorState.Capture().compilationFailed,
            };
        }

        [Primitive("console.compile_errors")]
        static object CompileErrors(Args args, Turn turn)
        {
            using var rows = new ConsoleRows();
            return Enumerable.Range(0, rows.Count).Select(rows.Read).Where(row => row.isCompileError).Select(row => row.message).ToList();
        }

        [Primitive("console.clear")]
        static object Clear(Args args, Turn turn)
        {
            ConsoleRows.RequireStore();
            Store.Clear();
            LookForClearing();
            return null;
        }

        static void LookForClearing()
        {
            int errors = 0, warnings = 0, logs = 0;
            // The counts are of the rows that the window shows for each type, where Collapse makes repeated lines one.
            var wasCollapsed = IsCollapsed;
            if (wasCollapsed)
                Store.SetFlags(Store.GetFlags() & ~ConsoleRows.CollapseFlag);
            Store.GetCountsByType?.Invoke(ref errors, ref warnings, ref logs);
            if (wasCollapsed)
                Store.SetFlags(Store.GetFlags() | ConsoleRows.CollapseFlag);
            if (errors + warnings + logs < SessionState.GetInt(RowsKey, 0) + loggedSinceLook)
                SessionState.SetInt(ClearingsKey, SessionState.GetInt(ClearingsKey, 0) + 1);
            SessionState.SetInt(RowsKey, errors + warnings + logs);
            loggedSinceLook = 0;
        }

        static int? RowOf(string cursor, ConsoleRows rows) =>
            int.TryParse(cursor.Split('-')[0], out var row) && row <= rows.Count && (row == 0 || CursorAt(row, rows) == cursor) ? row : (int?)null;

        static string CursorAt(int row, ConsoleRows rows)
        {
            var before = $"{EditorLink.Session} {SessionState.GetInt(ClearingsKey, 0)} {(row > 0 ? rows.Read(row - 1).message : "")}";
            // FNV-1a, because string.GetHashCode may differ from one domain to the next.
            return $"{row}-{before.Aggregate(2166136261, (hash, character) => unchecked((hash ^ character) * 16777619)):x8}";
        }
    }
}
