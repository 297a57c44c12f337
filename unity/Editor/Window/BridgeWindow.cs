using System;
using System.Collections.Generic;
using System.Linq;
using UnityEditor;
using UnityEngine;

namespace UnityCli.Editor
{
    /// <summary>Shows the link's state. Whatever it changes, it changes by running the command line.</summary>
    sealed class BridgeWindow : EditorWindow
    {
        const int ShownRequests = 20;

        readonly WindowCommands commands = new WindowCommands();
        readonly HashSet<string> foldedCategories = new HashSet<string>();
        List<LoggedRequest> requests = new List<LoggedRequest>();
        BridgeConnection listedFor;
        DateTime refreshedAtUtc;
        Cli cli;
        string installSource;
        string search = "";
        Vector2 scroll;

        [MenuItem("UnityCli/Bridge Window")]
        static void Open() => GetWindow<BridgeWindow>("UnityCli");

        [MenuItem("UnityCli/Window")]
        static void OpenByShortName() => Open();

        // The allowlist may have been changed from a terminal meanwhile.
        void OnFocus() => listedFor = null;

        void OnInspectorUpdate()
        {
            if (!commands.Advance() && DateTime.UtcNow - refreshedAtUtc < TimeSpan.FromSeconds(1))
                return;
            refreshedAtUtc = DateTime.UtcNow;
            cli = Cli.Find();
            requests = LoggedRequest.Latest(ShownRequests);
            if (cli != null && !commands.IsBusy && EditorLink.Connection is { } bridge && bridge != listedFor)
            {
                listedFor = bridge;
                commands.ListTools(cli);
            }
            Repaint();
        }

        void OnGUI()
        {
            scroll = EditorGUILayout.BeginScrollView(scroll);
            DrawConnection();
            using (new EditorGUI.DisabledScope(commands.IsBusy))
            {
                if (cli == null)
                    DrawInstaller();
                else
                    DrawCommands();
            }
            DrawRequests();
            EditorGUILayout.EndScrollView();
        }

        void DrawConnection()
        {
            var bridge = EditorLink.Connection;
            Heading("Bridge");
            EditorGUILayout.LabelField("State", bridge == null ? "Not connected" : "Connected");
            EditorGUILayout.LabelField("Pipe", bridge?.PipeName ?? "-");
            EditorGUILayout.LabelField("Uptime", bridge == null ? "-" : $"{DateTime.UtcNow - bridge.BridgeStartedAtUtc:d\\d\\ hh\\:mm\\:ss}");
            EditorGUILayout.LabelField("Command line", cli?.Location ?? "Not found");
            // Always one box, because IMGUI fails if the link's thread changes the layout between two passes.
            var (notice, kind) = Notice(bridge);
            EditorGUILayout.HelpBox(notice, kind);
        }

        (string, MessageType) Notice(BridgeConnection bridge)
        {
            if (commands.Failure != null)
                return (commands.Failure, MessageType.Error);
            if (commands.IsBusy)
                return ("Working...", MessageType.Info);
            if (bridge == null)
                return (EditorLink.Problem ?? "Connecting...", MessageType.Warning);
            if (bridge.BridgeVersion != Product.Version)
                return ($"This package is version {Product.Version}, but unitycli is {bridge.BridgeVersion}. "
                    + "Run `unitycli install` to make them match.", MessageType.Warning);
            return (commands.Report ?? $"UnityCli {Product.Version}", MessageType.None);
        }

        void DrawInstaller()
        {
            installSource = EditorGUILayout.TextField("Install from", installSource ?? CliInstaller.DefaultSource());
            if (GUILayout.Button("Install unitycli and the skill"))
                commands.InstallCli(installSource);
        }

        void DrawCommands()
        {
            using (new EditorGUILayout.HorizontalScope())
            {
                if (GUILayout.Button(EditorLink.Connection == null ? "Start" : "Restart"))
                    commands.Run(cli, "bridge stop", "bridge start");
                if (GUILayout.Button("Stop"))
                    commands.Run(cli, "bridge stop");
            }
            Heading("Coding agents");
            using (new EditorGUILayout.HorizontalScope())
            {
                if (GUILayout.Button("Install the skill"))
                    commands.Run(cli, "skill install");
                if (GUILayout.Button("Register the MCP server"))
                    commands.Run(cli, "mcp install");
            }
            DrawTools();
        }

        void DrawTools()
        {
            Heading("Tools");
            var shown = commands.Tools.Where(Matches).GroupBy(tool => tool.String("category", "other")).OrderBy(group => group.Key).ToList();
            search = EditorGUILayout.TextField("Search", search);
            foreach (var category in shown)
            {
                var wasOpen = !foldedCategories.Contains(category.Key);
                if (EditorGUILayout.Foldout(wasOpen, category.Key, true))
                    foldedCategories.Remove(category.Key);
                else
                    foldedCategories.Add(category.Key);
                foreach (var tool in category.Where(_ => wasOpen))
                {
                    var enabled = tool.Bool("enabled", false);
                    if (EditorGUILayout.ToggleLeft(new GUIContent(tool.String("id"), tool.String("description", "")), enabled) != enabled)
                        commands.SetEnabled(cli, tool.String("id"), !enabled);
                }
            }
        }

        bool Matches(Args tool) =>
            $"{tool["id"]} {tool["description"]}".IndexOf(search.Trim(), StringComparison.OrdinalIgnoreCase) >= 0;

        void DrawRequests()
        {
            Heading("Recent requests");
            foreach (var request in requests)
                EditorGUILayout.LabelField($"{request.Time:HH:mm:ss}  {request.Tool}", $"{request.Status}  {request.Message}");
        }

        static void Heading(string text)
        {
            EditorGUILayout.Space();
            EditorGUILayout.LabelField(text, EditorStyles.boldLabel);
        }
    }
}
