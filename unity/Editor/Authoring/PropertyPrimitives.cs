using System;
using System.Collections.Generic;
using System.Linq;
using System.Reflection;
using UnityEditor;
using UnityEngine;
using Object = UnityEngine.Object;

namespace UnityCli.Editor
{
    /// <summary>
    /// An object's values, by three routes: a serialized <c>field</c>, a public C# <c>member</c>, or a material's
    /// <c>shader</c> property. The bridge picks the route; no getter runs unless it asks for that member.
    /// </summary>
    static class PropertyPrimitives
    {
        static readonly Dictionary<Type, Dictionary<string, MemberInfo>> membersByType = new Dictionary<Type, Dictionary<string, MemberInfo>>();

        [Primitive("property.names")]
        static object Names(Args args, Turn turn) => args.List("ids").Select(id =>
        {
            var target = Objects.Require((long)id);
            using var serialized = new SerializedObject(target);
            return new
            {
                classes = TypePrimitives.Lineage(target.GetType()).Select(type => type.FullName),
                asset = EditorUtility.IsPersistent(target) ? AssetDatabase.GetAssetPath(target) : null,
                fields = TopLevel(serialized).Select(property => property.name).ToList(),
                members = MembersOf(target).Values.Select(member => new object[] { member.Name, Members.CanSet(member), member is FieldInfo }),
                shader = ShaderProperties.Names(target as Material),
            };
        });

        /// <summary>Takes rows of [id, route, name], and gives a value and its shape for each.</summary>
        [Primitive("property.read")]
        static object Read(Args args, Turn turn)
        {
            var places = new Places(turn);
            var rows = new List<object>();
            foreach (var requests in args.List("rows").Cast<List<object>>().GroupBy(row => (long)row[0]))
            {
                var target = Objects.Require(requests.Key);
                using var serialized = new SerializedObject(target);
                rows.AddRange(requests.Select(row => Read(serialized, (string)row[1], (string)row[2], places)));
            }
            return new { rows, places = places.Rows };
        }

        [Primitive("property.write")]
        static object Write(Args args, Turn turn)
        {
            var target = args.Target();
            var (change, oldName) = (new Change(turn, target), target.name);
            if (EditorUtility.IsPersistent(target))
                AssetPrimitives.PrepareToEdit(target, turn);
            foreach (var edit in args.Objects("edits"))
            {
                var steps = edit.List("steps");
                if (edit.String("route") == "member")
                    WriteMember(target, MembersOf(target)[(string)steps[0]], edit, change, turn);
                else if (edit.String("route") == "shader")
                    change.Set(target, () => ShaderProperties.Write((Material)target, (string)steps[0], edit["value"]));
                else
                {
                    using var serialized = new SerializedObject(target);
                    new SerializedWriter(serialized, change).Write(steps, edit["value"]);
                }
            }
            if (Objects.TransformOf(target) is { } renamed && renamed.name != oldName)
                Siblings.Forget(turn, renamed);
            if (target is Component holder)
                turn.State<Caches>().Referrers?.Scan(holder);
            return null;
        }

        public static IEnumerable<SerializedProperty> TopLevel(SerializedObject serialized)
        {
            var property = serialized.GetIterator();
            for (var enter = true; property.Next(enter); enter = false)
                yield return property;
        }

        static object Read(SerializedObject serialized, string route, string name, Places places)
        {
            var target = serialized.targetObject;
            if (route == "shader")
                return ShaderProperties.Read((Material)target, name, places);
            if (route == "field")
                return new SerializedReader(places).Read(serialized.FindProperty(name), SerializedReader.Field(target.GetType(), name)?.FieldType);
            var member = MembersOf(target)[name];
            return new { value = Members.ToJson(Members.Get(member, target), places), shape = Members.ShapeOf(Members.TypeOf(member)) };
        }

        static void WriteMember(Object target, MemberInfo member, Args edit, Change change, Turn turn)
        {
            var old = Members.Get(member, target);
            var value = Members.FromJson(edit["value"], Members.TypeOf(member), Members.Get(member, target), target);
            if (edit.Bool("isSerialized"))
            {
                change.Set(target, () => Members.Set(member, target, value));
                return;
            }
            using var before = new SerializedObject(target);
            change.Set(target, () => Members.Set(member, target, value));
            using var after = new SerializedObject(target);
            var places = new Places(turn);
            if (TopLevel(before).Zip(TopLevel(after), SerializedProperty.DataEquals).Contains(false)
                || Json.Write(Members.ToJson(old, places)) == Json.Write(Members.ToJson(Members.Get(member, target), places)))
                return;
            // What is not serialized is neither saved nor taken back by Undo.
            turn.OnRollback(() => Members.Set(member, target, old));
            if (!EditorApplication.isPlaying)
                throw PrimitiveException.NotAllowed(
                    $"Unity does not save {target.GetType().Name}.{member.Name}, so the value would be lost. Set it in Play Mode, or set a serialized field.");
        }

        static Dictionary<string, MemberInfo> MembersOf(Object target)
        {
            if (!membersByType.TryGetValue(target.GetType(), out var members))
                members = membersByType[target.GetType()] = Members.Of(target.GetType());
            return members;
        }
    }
}
