using System;
using System.Text.RegularExpressions;
using Store = UnityCli.Editor.Reflected.Console;

namespace UnityCli.Editor
{
    /// <summary>All of the console, oldest first. Unity's store obeys the window's filters, so they are lifted while this lives.</summary>
    sealed class ConsoleRows : IDisposable
    {
        public const int CollapseFlag = 1 << 0;
        const int TimestampFlag = 1 << 10;
        const int AllTypesFlags = 1 << 7 | 1 << 8 | 1 << 9;

        // The bits of ConsoleWindow.Mode.
        const int CompileErrorMode = 1 << 11;
        const int CompileWarningMode = 1 << 12;
        const int StickyMode = 1 << 13;
        const int ErrorModes = 1 << 0 | 1 << 1 | 1 << 4 | 1 << 6 | 1 << 8 | CompileErrorMode | 1 << 17 | 1 << 20 | 1 << 21;
        const int WarningModes = 1 << 7 | 1 << 9 | CompileWarningMode;

        // How Unity ends the text of an error that keeps compiles from starting.
        static readonly Regex SetupFile = new Regex(@"\.(asmdef|asmref|dll|rsp)\)", RegexOptions.IgnoreCase | RegexOptions.CultureInvariant);

        readonly int flags;
        readonly string filter;
        readonly object entry;

        public ConsoleRows()
        {
            RequireStore();
            entry = Activator.CreateInstance(Store.Entry, nonPublic: true);
            flags = Store.GetFlags();
            filter = Store.GetFilteringText();
            Store.SetFlags(flags & ~(CollapseFlag | TimestampFlag) | AllTypesFlags);
            if (!string.IsNullOrEmpty(filter))
                Store.SetFilteringText("");
            Count = Store.StartGettingEntries();
        }

        public int Count { get; }

        public static void RequireStore()
        {
            if (!Store.IsComplete)
                throw PrimitiveException.Failed(
                    "This version of Unity has changed UnityEditor.LogEntries, so its console cannot be read. Upgrade unitycli.");
        }

        public Row Read(int index)
        {
            Store.GetEntry.Invoke(null, new[] { index, entry });
            var text = (string)Store.Message.GetValue(entry) ?? "";
            var mode = (int)Store.Mode.GetValue(entry);
            var traceStart = (int)Store.TraceStart.GetValue(entry);
            var split = traceStart > 0 && traceStart <= text.Length ? traceStart : text.Length;
            return new Row
            {
                type = (mode & CompileWarningMode) != 0 ? "warning" : (mode & ErrorModes) != 0 ? "error" : (mode & WarningModes) != 0 ? "warning" : "log",
                message = text.Substring(0, split).TrimEnd(),
                stackTrace = text.Substring(split).Trim(),
                index = index,
                file = (string)Store.File.GetValue(entry),
                line = (int)Store.Line.GetValue(entry),
                isCompileError = (mode & CompileErrorMode) != 0 || (mode & StickyMode) != 0 && SetupFile.IsMatch(text),
            };
        }

        public void Dispose()
        {
            Store.EndGettingEntries();
            if (!string.IsNullOrEmpty(filter))
                Store.SetFilteringText(filter);
            Store.SetFlags(flags);
        }

        public sealed class Row
        {
            public string type;
            public string message;
            public string stackTrace;
            public int index;
            public string file;
            public int line;
            public bool isCompileError;
        }
    }
}
