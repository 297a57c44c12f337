using System;
using System.Collections.Generic;
using System.Globalization;
using System.Linq;
using System.Text.RegularExpressions;
using UnityEngine;
using Kind = UnityEditor.SerializedPropertyType;
using Object = UnityEngine.Object;

namespace UnityDouble
{
    /// <summary>Makes the objects of a scene, a prefab or another text asset.</summary>
    sealed class FileReader
    {
        static readonly Regex Header = new Regex(@"^--- !u!(\d+) &(-?\d+)( stripped)?\r?\n", RegexOptions.Multiline);
        static readonly string[] Unread = { "m_Name", "m_ObjectHideFlags", "m_CorrespondingSourceObject", "m_PrefabInstance", "m_PrefabAsset" };

        readonly Dictionary<long, Object> byId = new Dictionary<long, Object>();
        readonly Dictionary<long, Object> known;
        readonly Asset asset;

        /// <param name="known">The objects of an earlier load, which keep their identity. It gains the new ones.</param>
        public FileReader(string text, Dictionary<long, Object> known, Asset asset)
        {
            (this.known, this.asset) = (known, asset);
            var pieces = Header.Matches(text).Cast<Match>().Zip(Regex.Split(text, @"^--- .*\n", RegexOptions.Multiline).Skip(1), (header, body) => (header, root: Yaml.Parse(body)[0]));
            var documents = pieces.Select(piece => (id: long.Parse(piece.header.Groups[2].Value), stripped: piece.header.Groups[3].Success, type: piece.root.key, body: piece.root.value as Map ?? new Map())).ToList();
            var instances = documents.FindAll(each => each.type == "PrefabInstance");
            var plain = documents.FindAll(each => !each.stripped && each.type is not ("PrefabInstance" or "SceneRoots"));
            plain.ForEach(each => Create(each.id, each.type, each.body));
            instances.ForEach(each => Expand(each.id, each.body));
            foreach (var each in documents.Where(each => each.stripped))
                byId[each.id] = MemberOf((PrefabInstance)Local(each.body["m_PrefabInstance"]), each.body["m_CorrespondingSourceObject"]);
            plain.FindAll(each => each.type == "GameObject").ForEach(each => ((GameObject)byId[each.id]).Components = each.body.Items("m_Component").Select(pair => (Component)Local(pair[0].value)).ToList());
            plain.ForEach(each => Fill(byId[each.id], each.body));
            instances.ForEach(each => Modify((PrefabInstance)byId[each.id], each.body.Inner("m_Modification")));
            var tops = plain.Select(each => (transform: byId[each.id] as Transform, father: each.body["m_Father"]))
                .Concat(instances.Select(each => (transform: ((PrefabInstance)byId[each.id]).Root, father: each.body.Inner("m_Modification")["m_TransformParent"])));
            foreach (var (transform, father) in tops.Where(each => each.transform is { Parent: null }))
            {
                if (Local(father) is Transform parent)
                    Hierarchy.Attach(transform, parent, null);
                else
                    Roots.Add(transform);
            }
            if (documents.Find(each => each.type == "SceneRoots").body is { } order)
                Roots = order.Items("m_Roots").Select(Local).Select(each => (each as PrefabInstance)?.Root ?? each).OfType<Transform>().ToList();
            Others = plain.Select(each => byId[each.id]).Where(each => each is not (GameObject or Component)).ToList();
        }

        public List<Transform> Roots { get; } = new List<Transform>();
        public List<Object> Others { get; }

        void Create(long id, string typeName, Map body)
        {
            // Unity heads a FlareLayer with the name of its base.
            var type = typeName != "MonoBehaviour" ? Layouts.Named(typeName == "Behaviour" ? "FlareLayer" : typeName) ?? typeof(Object)
                : body.Inner("m_Script").Text("fileID") == "13312" ? typeof(UnityEngine.Tilemaps.Tile)
                : Layouts.OfScript(body.Inner("m_Script").Text("guid")) ?? (body.Inner("m_GameObject").Text("fileID") == "0" ? typeof(ScriptableObject) : typeof(MonoBehaviour));
            if (!known.TryGetValue(id, out var made) || made.GetType() != type)
                made = type == typeof(GameObject) ? new GameObject(bare: true) : (Object)Activator.CreateInstance(type, true);
            Clean(made);
            (made.FileId, made.Asset, known[id], byId[id]) = (id, asset, made, made);
        }

        static void Clean(Object made)
        {
            (made.Destroyed, made.Dirty, made.Source, made.Instance, made.Overridden) = (false, false, null, null, new List<string>());
            if (made is Transform transform)
                (transform.Parent, transform.Children) = (null, new List<Transform>());
            if (made is GameObject gameObject)
                gameObject.Components = new List<Component>();
        }

        void Expand(long id, Map body)
        {
            var instance = new PrefabInstance(body.Inner("m_SourcePrefab").Text("guid")) { FileId = id, Asset = asset };
            byId[id] = instance;
            var changes = body.Inner("m_Modification");
            instance.Removed = changes.Items("m_RemovedComponents").Concat(changes.Items("m_RemovedGameObjects")).Select(Reference).ToList();
            if (instance.SourceRoot == null)
                return;
            foreach (var source in Hierarchy.Parts(instance.SourceRoot.transform))
            {
                if (known.TryGetValue(FileWriter.Nested(instance, source), out var member))
                    Clean(member);
            }
            instance.Merge(known);
            instance.Members.ForEach(member => known[FileWriter.IdOf(member)] = member);
        }

        Object MemberOf(PrefabInstance instance, object source) => Reference(source) is { } found && instance.BySource().TryGetValue(found, out var member) ? member : null;

        void Fill(Object made, Map body)
        {
            if (made is not (GameObject or Component or ScriptableObject))
            {
                var described = Layouts.NewData(made.GetType());
                made.NativeData.Children = body.Where(entry => !Unread.Contains(entry.key)).Select(entry => described[entry.key] ?? Infer(entry.key, entry.value)).ToList();
            }
            var data = made.Capture();
            Read(data, body, body.Inner("references").Items("RefIds").ToList());
            made.Restore(data);
            if (made is Component component && Local(body["m_GameObject"]) is GameObject owner && !(component.Owner = owner).Components.Contains(component))
                owner.Components.Add(component);
            foreach (var child in body.Items("m_Children").Select(Local).OfType<Transform>())
                Hierarchy.Attach(child, (Transform)made, null);
        }

        void Modify(PrefabInstance instance, Map changes)
        {
            foreach (var group in changes.Items("m_Modifications").GroupBy(change => MemberOf(instance, change["target"])).Where(group => group.Key is not null))
            {
                var data = group.Key.Capture();
                var paths = new Dictionary<string, string>();
                foreach (var change in group.OrderBy(each => each.Text("propertyPath").StartsWith("managedReferences[")).ThenBy(each => each.Text("propertyPath").Count(c => c == '.') * 2 - (each.Text("propertyPath").EndsWith(".size") ? 1 : 0)))
                {
                    var path = Regex.Replace(change.Text("propertyPath"), @"^managedReferences\[(-?\d+)\]", id => paths.TryGetValue(id.Groups[1].Value, out var field) ? field : "?");
                    var value = change.Text("value");
                    if ((data.At(path) ?? data.At(path = path.Replace(".m_Bits", ""))) is not { } node)
                        continue;
                    if (path.EndsWith(".Array.size"))
                        node.Resize(int.Parse(value));
                    else if (node.Kind != Kind.ManagedReference)
                        node.Value = node.Kind == Kind.ObjectReference ? Reference(change["objectReference"]) : Codec.Scalar(node, value);
                    else if (long.TryParse(value, out _))
                        paths[value] = path;
                    else
                        Hold(node, value);
                    group.Key.Overridden.Add(path);
                }
                group.Key.Restore(data);
                instance.Record(group.Key);
            }
        }

        void Read(Node node, object value, List<Map> managed)
        {
            if (node.Element != null)
            {
                var items = value as List<object> ?? Unpacked(value as string ?? "", node.Element);
                node.Resize(items.Count);
                for (var i = 0; i < items.Count; i++)
                    Read(node.Children[i], items[i], managed);
            }
            else if (node.Kind == Kind.ManagedReference)
            {
                var entry = managed.Find(each => each.Text("rid") == ((Map)value).Text("rid")) ?? new Map();
                var type = entry.Inner("type");
                Hold(node, type.Text("class") == "" ? "" : $"{type["asm"]} {$"{type["ns"]}.{type["class"]}".TrimStart('.')}");
                node.Children?.FindAll(child => entry.Inner("data")[child.Name] != null).ForEach(child => Read(child, entry.Inner("data")[child.Name], managed));
            }
            else if (node.Children != null)
                node.Children.FindAll(child => (value as Map)?[child.Name] != null).ForEach(child => Read(child, ((Map)value)[child.Name], managed));
            else
                node.Value = node.Kind == Kind.ObjectReference ? Reference(value) : Codec.Scalar(node, value is Map mask ? mask["m_Bits"] : value);
        }

        static void Hold(Node node, string type) => Codec.Hold(node, Codec.ManagedType(type) is { } found ? Activator.CreateInstance(found, true) : null);

        static List<object> Unpacked(string hex, Node element)
        {
            var digits = FileWriter.PackedWidth(element) * 2;
            return Enumerable.Range(0, digits == 0 ? 0 : hex.Length / digits)
                .Select(i => string.Concat(Enumerable.Range(0, digits / 2).Reverse().Select(pair => hex.Substring(i * digits + pair * 2, 2))))
                .Select(word => (object)(element.Type == "int" ? Convert.ToInt32(word, 16) : Convert.ToInt64(word, 16))).ToList();
        }

        /// <summary>For a field that the catalog does not describe, the text has to show the type.</summary>
        static Node Infer(string name, object value)
        {
            if (value is Map map && map["fileID"] != null)
                return new Node { Name = name, Kind = Kind.ObjectReference, Type = "PPtr<Object>" };
            if (value is Map fields)
                return new Node { Name = name, Type = fields.IsFlow && fields.Count == 3 ? "Vector3" : name, Children = fields.ConvertAll(entry => Infer(entry.key, entry.value)) };
            if (value is List<object> items)
                return new Node { Name = name, Element = Infer("data", items.FirstOrDefault() ?? ""), Children = items.ConvertAll(item => Infer("data", item)) };
            var isNumber = ((string)value).Length < 16 && double.TryParse((string)value, NumberStyles.Float, CultureInfo.InvariantCulture, out _);
            return Codec.Capture(name, !isNumber ? typeof(string) : name == "serializedVersion" ? typeof(int) : name == "uniqueID" ? typeof(uint) : typeof(float), null);
        }

        Object Local(object reference) => reference is Map map && byId.TryGetValue(long.Parse(map.Text("fileID")), out var found) ? found : null;

        Object Reference(object value) => value is Map map && map.Text("guid") != "" ? Assets.Find(map.Text("guid"), long.Parse(map.Text("fileID"))) : Local(value);
    }
}
