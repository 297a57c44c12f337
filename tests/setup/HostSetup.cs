using System;
using UnityEditor;

/// <summary>Runs the host commands in UNITYHOST_SETUP after each reload, for a host that no test holds the input of.</summary>
static class HostSetup
{
    [InitializeOnLoadMethod]
    static void Load()
    {
        foreach (var line in Environment.GetEnvironmentVariable("UNITYHOST_SETUP").Split('\n'))
        {
            var words = line.Split(new[] { ' ' }, 2);
            new UnityDouble.Domain().Run(words[0], words[1]);
        }
    }
}
