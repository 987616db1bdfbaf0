using System;
using System.Collections.Generic;
using System.Text.RegularExpressions;

namespace Demeanor
{
    /// <summary>
    /// A string or an enum value that names something in a chart. StandWait is spelt stand_wait,
    /// as in Rust, and is matched without regard to case, spaces, '-' and '_', so it finds stand-wait too.
    /// </summary>
    public readonly struct Name
    {
        private Name(string text, bool isLoose) => (Text, IsLoose) = (text, isLoose);

        public string Text { get; }

        internal bool IsLoose { get; }

        public static implicit operator Name(string text) => new Name(text, false);

        /// <summary>This boxes the value. In a frame, use <see cref="Of"/>.</summary>
        public static implicit operator Name(Enum value) => new Name(value == null ? null : Spell(value), true);

        /// <summary>An enum value's name, without garbage.</summary>
        public static Name Of<TEnum>(TEnum value) where TEnum : struct, Enum =>
            new Name(Enums<TEnum>.Names.TryGetValue(value, out string text) ? text : Spell(value), true);

        public override string ToString() => Text;

        internal static string Spell(Enum value) =>
            Regex.Replace(value.ToString(), @"(?<=\p{Ll}\d*)(?=\p{Lu})|(?<=\p{Lu}\d*)(?=\p{Lu}\p{Ll})", "_").ToLowerInvariant();

        internal static string Squeeze(string text) => text.Replace("-", "").Replace("_", "").Replace(" ", "").ToUpperInvariant();
    }

    internal static class Enums<TEnum> where TEnum : struct, Enum
    {
        public static readonly Dictionary<TEnum, string> Names = new Dictionary<TEnum, string>();
        private static readonly Dictionary<string, TEnum> Values = ListValues();

        public static TEnum? Find(string squeezed) => squeezed != null && Values.TryGetValue(squeezed, out TEnum value) ? value : (TEnum?)null;

        private static Dictionary<string, TEnum> ListValues()
        {
            var values = new Dictionary<string, TEnum>();
            foreach (TEnum value in Enum.GetValues(typeof(TEnum)))
            {
                Names[value] = Name.Spell(value);
                values[Name.Squeeze(value.ToString())] = value;
            }
            return values;
        }
    }
}
