using System.Collections.Generic;
using System.Linq;
using UnityDouble;
using UnityEditor;
using UnityEngine;

namespace UnityEngine
{
    public partial class Application
    {
        static LogCallback logHandlers;

        /// <summary>Native code calls back only while this is set, and unsets it on leaving Play Mode.</summary>
        internal static bool LogCallbackDefined;

        public static event LogCallback logMessageReceived
        {
            add => (logHandlers, LogCallbackDefined) = (logHandlers + value, true);
            remove => logHandlers -= value;
        }

        internal static void RaiseMainThreadLog(string message, string stackTrace, LogType type) =>
            (LogCallbackDefined ? logHandlers : null)?.Invoke(message, stackTrace, type);
    }

    public partial class Debug
    {
        static partial void Stored(LogType type, string message, string stackTrace)
        {
            var mode = type switch { LogType.Log => 1 << 10, LogType.Warning => 1 << 9, LogType.Exception => 1 << 17 | 1 << 8, _ => 1 << 8 };
            LogEntries.Add(mode, message, stackTrace == "" ? $"UnityEngine.Debug:{type} (object)" : stackTrace);
            Application.RaiseMainThreadLog(message, stackTrace, type);
        }

        [HostCommand("log.anew")]
        static string ClearAndLog(string argument)
        {
            LogEntries.Clear();
            return LogAll(argument);
        }

        /// <summary>Takes a LogType and messages, separated by "|".</summary>
        [HostCommand("log")]
        static string LogAll(string argument)
        {
            foreach (var message in argument.Split('|').Skip(1))
                Write((LogType)System.Enum.Parse(typeof(LogType), argument.Split('|')[0]), message, "");
            return "";
        }
    }
}

namespace UnityEditor
{
    sealed class LogEntry
    {
        public string message;
        public string file;
        public int line;
        public int mode;
        public int callstackTextStartUTF16;
    }

    /// <summary>Shows only what the Console window's toggles, search text and Collapse let through, as in Unity.</summary>
    static class LogEntries
    {
        public const int CompileError = 1 << 11;
        public const int CompileWarning = 1 << 12;
        public const int StickyError = 1 << 13 | 1;

        static List<LogEntry> shown;

        static Store store => Native.State<Store>();

        public static int consoleFlags { get => store.Flags; set => store.Flags = value; }

        public static string GetFilteringText() => store.Filter;
        public static void SetFilteringText(string filteringText) => store.Filter = filteringText;
        public static void Clear() => store.Entries.RemoveAll(entry => entry.mode is not (CompileError or StickyError));
        public static void EndGettingEntries() => shown = null;

        public static void GetCountsByType(ref int errorCount, ref int warningCount, ref int logCount) =>
            logCount = (consoleFlags & 1) != 0 ? store.Entries.Select(entry => entry.message).Distinct().Count() : store.Entries.Count;

        public static int StartGettingEntries()
        {
            shown = store.Entries.Where(entry => (consoleFlags & Toggle(entry)) != 0 && entry.message.Contains(store.Filter)).ToList();
            if ((consoleFlags & 1) != 0)
                shown = shown.GroupBy(entry => entry.message).Select(same => same.First()).ToList();
            return shown.Count;
        }

        public static bool GetEntryInternal(int row, LogEntry outputEntry)
        {
            foreach (var field in typeof(LogEntry).GetFields())
                field.SetValue(outputEntry, field.GetValue(shown[row]));
            return true;
        }

        internal static void Add(int mode, string message, string trace = "", string file = "", int line = 0) => store.Entries.Add(new LogEntry
        {
            mode = mode, message = $"{message}\n{trace}", callstackTextStartUTF16 = trace == "" ? 0 : message.Length + 1, file = file, line = line,
        });

        internal static void RemoveSticky() => store.Entries.RemoveAll(entry => entry.mode == StickyError);
        internal static void RemoveCompileMessages() => store.Entries.RemoveAll(entry => entry.mode is CompileError or CompileWarning);

        static int Toggle(LogEntry entry) => entry.mode == 1 << 10 ? 1 << 7 : entry.mode is 1 << 9 or CompileWarning ? 1 << 8 : 1 << 9;

        /// <summary>Gives the window's flags and search text, after setting them if they are given.</summary>
        [HostCommand("console.filters")]
        static string Filters(string wanted)
        {
            if (wanted != "")
                (consoleFlags, store.Filter) = (int.Parse(wanted.Split(' ')[0]), wanted.Split(' ')[1]);
            return $"{consoleFlags} {store.Filter}";
        }

        sealed class Store
        {
            public readonly List<LogEntry> Entries = new List<LogEntry>();
            public int Flags = 1 << 7 | 1 << 8 | 1 << 9;
            public string Filter = "";
        }
    }
}
