using System;
using System.IO;
using UnityDouble;

namespace UnityEngine
{
    public partial class Application
    {
        public delegate void LogCallback(string condition, string stackTrace, LogType type);

        public static event LogCallback logMessageReceivedThreaded;

        public static string dataPath { get; } = Path.GetFullPath(Path.Combine(Domain.Option("-projectPath"), "Assets")).Replace('\\', '/');
        public static string unityVersion => "2022.3.52f1";
        public static bool isBatchMode => Domain.HasFlag("-batchmode");

        internal static void RaiseLog(string message, string stackTrace, LogType type) =>
            logMessageReceivedThreaded?.Invoke(message, stackTrace, type);
    }

    public enum LogType { Error, Assert, Warning, Log, Exception }

    public partial class Debug
    {
        public static void Log(object message) => Write(LogType.Log, $"{message}", "");
        public static void LogWarning(object message) => Write(LogType.Warning, $"{message}", "");
        public static void LogError(object message) => Write(LogType.Error, $"{message}", "");

        public static void LogException(Exception exception) =>
            Write(LogType.Exception, $"{exception.GetType().Name}: {exception.Message}", exception.StackTrace ?? "");

        static void Write(LogType type, string message, string stackTrace)
        {
            Console.Error.WriteLine($"[{type}] {message}\n{stackTrace}".TrimEnd());
            Stored(type, message, stackTrace);
            Application.RaiseLog(message, stackTrace, type);
        }

        static partial void Stored(LogType type, string message, string stackTrace);
    }
}
