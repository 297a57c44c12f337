using System;
using System.Collections.Generic;
using System.Linq;
using System.Text.RegularExpressions;
using UnityDouble;

namespace UnityEditor.TestTools.TestRunner.Api
{
    public enum TestMode { EditMode = 1, PlayMode = 2 }

    public enum TestStatus { Inconclusive, Skipped, Passed, Failed }

    public interface ITestAdaptor
    {
        bool IsSuite { get; }
    }

    public interface ITestResultAdaptor
    {
        ITestAdaptor Test { get; }
        string FullName { get; }
        TestStatus TestStatus { get; }
        double Duration { get; }
        string Message { get; }
        string StackTrace { get; }
        bool HasChildren { get; }
        IEnumerable<ITestResultAdaptor> Children { get; }
    }

    public interface ICallbacks
    {
        void RunStarted(ITestAdaptor testsToRun);
        void RunFinished(ITestResultAdaptor result);
        void TestStarted(ITestAdaptor test);
        void TestFinished(ITestResultAdaptor result);
    }

    public interface IErrorCallbacks : ICallbacks
    {
        void OnError(string message);
    }

    public class Filter
    {
        public TestMode testMode;
        public string[] groupNames;
        public string[] categoryNames;
        public string[] assemblyNames;
    }

    public class ExecutionSettings
    {
        public readonly Filter[] filters;

        public ExecutionSettings(params Filter[] filtersToExecute) => filters = filtersToExecute;
    }

    /// <summary>
    /// Runs one made-up test a tick, and goes on by itself after a reload, which loses the callbacks. A test's name ends
    /// with what it does: a TestStatus, Reloads (and passes), Hangs, or Dies (with the run, and without a word).
    /// </summary>
    public class TestRunnerApi : UnityEngine.ScriptableObject
    {
        static readonly List<ICallbacks> callbacks = new List<ICallbacks>();

        static Run run => Native.State<Run>();

        public void RegisterCallbacks<T>(T testCallbacks) where T : ICallbacks => callbacks.Add(testCallbacks);
        public void UnregisterCallbacks<T>(T testCallbacks) where T : ICallbacks => callbacks.Remove(testCallbacks);

        public string Execute(ExecutionSettings executionSettings)
        {
            var filter = executionSettings.filters[0];
            run.Waiting = run.Defined.Where(name => filter.groupNames?.Any(group => Regex.IsMatch(name, group)) ?? true).ToList();
            run.Done = new List<Result>();
            run.Count++;
            EditorApplication.isPlaying = filter.testMode == TestMode.PlayMode;
            return Guid.NewGuid().ToString();
        }

        public static bool CancelTestRun(string guid)
        {
            if (!run.IsOldFramework)
                End();
            return !run.IsOldFramework;
        }

        /// <summary>Up to version 1.3.1 it knows only of a run from the command line.</summary>
        internal static bool IsRunActive() => IsRunning && !run.IsOldFramework;

        internal static bool IsRunning => run.Waiting != null;

        /// <summary>With "true", it behaves as Test Framework 1.1.33, which cannot cancel.</summary>
        [HostCommand("tests.old")]
        static string MakeOld(string wanted) => $"{run.IsOldFramework = bool.Parse(wanted)}";

        [HostCommand("tests.define")]
        static string Define(string names) => string.Join(" ", run.Defined = names.Split(' '));

        [HostCommand("tests.runs")]
        static string Runs(string _) => $"{run.Count} started, {callbacks.Count} listening, active {IsRunning}";

        [InitializeOnLoadMethod]
        static void Load() => Domain.Ticking += Tick;

        static void Tick()
        {
            if (!IsRunning || EditorApplication.isPlaying != EditorApplication.isPlayingOrWillChangePlaymode)
                return;
            var name = run.Waiting.FirstOrDefault();
            if (name == null)
                callbacks.ToList().ForEach(listener => listener.RunFinished(new Result { FullName = "Suite", Children = run.Done }));
            if (name == null || name.EndsWith("Dies"))
                End();
            else if (!name.EndsWith("Hangs"))
                Finish(name);
        }

        static void Finish(string name)
        {
            var status = Enum.GetValues(typeof(TestStatus)).Cast<TestStatus?>().FirstOrDefault(each => name.EndsWith($"{each}")) ?? TestStatus.Passed;
            run.Waiting.RemoveAt(0);
            run.Done.Add(new Result { FullName = name, TestStatus = status });
            callbacks.ForEach(listener => listener.TestFinished(run.Done.Last()));
            if (name.EndsWith("Reloads"))
                Domain.RequestReload();
        }

        internal static void End()
        {
            run.Waiting = null;
            EditorApplication.isPlaying = false;
        }

        sealed class Run
        {
            public string[] Defined = { };
            public List<string> Waiting;
            public List<Result> Done;
            public int Count;
            public bool IsOldFramework;
        }

        sealed class Result : ITestResultAdaptor, ITestAdaptor
        {
            public string FullName { get; set; }
            public TestStatus TestStatus { get; set; }
            public IEnumerable<ITestResultAdaptor> Children { get; set; }
            public ITestAdaptor Test => this;
            public bool IsSuite => Children != null;
            public bool HasChildren => IsSuite && Children.Any();
            public double Duration => 0.25;
            public string Message => TestStatus == TestStatus.Failed ? "Expected 1" : null;
            public string StackTrace => "at " + FullName;
        }
    }
}

namespace UnityEditor.TestTools.TestRunner.TestRun
{
    class EditModeRunner
    {
        public void OnRunCancel() => Api.TestRunnerApi.End();
    }

    class TestJobData
    {
        public bool isRunning = true;
        public EditModeRunner editModeRunner = new EditModeRunner();
    }

    class TestJobDataHolder
    {
        public List<TestJobData> TestRuns = Enumerable.Repeat(new TestJobData(), Api.TestRunnerApi.IsRunning ? 1 : 0).ToList();

        public static TestJobDataHolder instance => new TestJobDataHolder();
    }
}
