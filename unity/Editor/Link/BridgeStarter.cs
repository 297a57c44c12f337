using System;
using System.IO;

namespace UnityCli.Editor
{
    /// <summary>Starts the bridge when there is none, less and less often if that does not help.</summary>
    sealed class BridgeStarter : IDisposable
    {
        static readonly TimeSpan FirstDelay = TimeSpan.FromSeconds(3);
        static readonly TimeSpan LongestDelay = TimeSpan.FromMinutes(1);

        TimeSpan delay = FirstDelay;
        DateTime dueUtc;
        ChildProcess attempt;

        /// <summary>What the latest attempt printed, if it failed.</summary>
        public string Failure { get; private set; }

        public void StartIfDue()
        {
            if (attempt != null)
            {
                if (!attempt.HasExited)
                    return;
                Failure = attempt.Succeeded ? null : attempt.Output;
                Dispose();
            }
            if (DateTime.UtcNow < dueUtc || File.Exists(ProjectFiles.Stopped) || Cli.Find() is not { } cli)
                return;
            dueUtc = DateTime.UtcNow + delay;
            delay = delay + delay < LongestDelay ? delay + delay : LongestDelay;
            attempt = cli.RunUnasked("bridge", "start");
        }

        /// <summary>A bridge has answered, so the next crash is met without the delay that failures built up.</summary>
        public void Reset()
        {
            delay = FirstDelay;
            Failure = null;
        }

        public void Dispose()
        {
            attempt?.Dispose();
            attempt = null;
        }
    }
}
