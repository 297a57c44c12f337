using System;
using System.Collections.Generic;
using System.Linq;
using UnityEditor;
using UnityEditor.TestTools.TestRunner.Api;
using UnityEngine;

namespace UnityCli.Editor
{
    /// <summary>
    /// Runs tests across frames and reloads. The Test Framework resumes a run by itself after a reload, so we only
    /// listen again, and take the results from the final tree: the single ones went to earlier domains.
    /// </summary>
    sealed class TestRuns : IErrorCallbacks
    {
        const string CurrentKey = "UnityCli.TestRun";
        const string FinishedKey = "UnityCli.TestsFinished";

        static readonly TestRuns listener = new TestRuns();
        static IDisposable awake;

        static string Current => SessionState.GetString(CurrentKey, "");

        /// <summary>Null if this version of the framework does not show it.</summary>
        static bool? IsRunActive => Reflected.ActiveTestRuns(typeof(TestRunnerApi))?.Any();

        [InitializeOnLoadMethod]
        static void Resume()
        {
            if (Current != "")
                Listen();
        }

        [Primitive("tests.require_idle")]
        static object RequireIdle(Args args, Turn turn) =>
            IsRunActive == true ? throw PrimitiveException.NotAllowed("Tests are running already. Wait for them, or cancel their job.") : null;

        [Primitive("tests.start")]
        static object Start(Args args, Turn turn)
        {
            RequireIdle(args, turn);
            string[] Names(string name) => args.List(name).Count == 0 ? null : args.Strings(name);
            var filter = new Filter
            {
                testMode = args.String("mode") == "PlayMode" ? TestMode.PlayMode : TestMode.EditMode,
                groupNames = Names("groups"),
                categoryNames = Names("categories"),
                assemblyNames = Names("assemblies"),
            };
            Forget();
            SessionState.SetInt(FinishedKey, 0);
            WithApi(api => SessionState.SetString(CurrentKey, api.Execute(new ExecutionSettings(filter))));
            Listen();
            return Current;
        }

        [Primitive("tests.poll")]
        static object Poll(Args args, Turn turn)
        {
            var isActive = IsRunActive;
            var flags = EditorState.Capture();
            // The framework has yet to restore the scenes and leave Play Mode when it reports the end.
            var outcome = isActive == true || flags.isPlaying ? null : Kept.Get(OutcomeName(args.String("id")));
            if (outcome != null)
                Kept.Set(OutcomeName(args.String("id")), null);
            return new { outcome, isActive, flags, finished = SessionState.GetInt(FinishedKey, 0) };
        }

        [Primitive("tests.cancel")]
        static object Cancel(Args args, Turn turn)
        {
            if (Current != args.String("id"))
                return null;
            if (IsRunActive != false && Reflected.CancelTestRun(typeof(TestRunnerApi))?.Invoke(Current) != true)
            {
                Reflected.ActiveTestRuns(typeof(TestRunnerApi))?.ForEach(Reflected.CancelEditModeRun);
                if (EditorApplication.isPlaying)
                    EditorApplication.isPlaying = false;
            }
            Forget();
            return null;
        }

        public void RunStarted(ITestAdaptor testsToRun) { }

        public void TestStarted(ITestAdaptor test) { }

        public void TestFinished(ITestResultAdaptor result)
        {
            if (!result.Test.IsSuite)
                SessionState.SetInt(FinishedKey, SessionState.GetInt(FinishedKey, 0) + 1);
        }

        public void RunFinished(ITestResultAdaptor result) => End(new
        {
            duration = result.Duration,
            results = Leaves(result).Select(test => new
            {
                name = test.FullName, status = test.TestStatus, duration = test.Duration, message = test.Message ?? "", stackTrace = test.StackTrace,
            }),
        });

        public void OnError(string message) => End(new { error = message });

        static void End(object outcome)
        {
            Kept.Set(OutcomeName(Current), outcome);
            Forget();
        }

        static void Listen()
        {
            WithApi(api => api.RegisterCallbacks(listener));
            awake = Wakefulness.Hold();
        }

        static void Forget()
        {
            awake?.Dispose();
            SessionState.EraseString(CurrentKey);
            WithApi(api => api.UnregisterCallbacks(listener));
        }

        static string OutcomeName(string run) => "TestOutcome." + run;

        /// <summary>The tests, and any suite that failed by itself, as in a OneTimeTearDown, while its tests passed.</summary>
        static IEnumerable<ITestResultAdaptor> Leaves(ITestResultAdaptor result)
        {
            var below = result.HasChildren ? result.Children.SelectMany(Leaves).ToList() : new List<ITestResultAdaptor>();
            var failedAlone = result.TestStatus == TestStatus.Failed && below.All(test => test.TestStatus != TestStatus.Failed);
            return !result.Test.IsSuite || failedAlone ? below.Append(result) : below;
        }

        static void WithApi(Action<TestRunnerApi> use)
        {
            var api = ScriptableObject.CreateInstance<TestRunnerApi>();
            try
            {
                use(api);
            }
            finally
            {
                UnityEngine.Object.DestroyImmediate(api);
            }
        }
    }
}
