using System.Collections.Generic;

namespace Demeanor.Engine
{
    /// <summary>What did not carry over in a load or a reload, as sentences.</summary>
    internal sealed class Adjustments : List<string>
    {
        public static string Dropped(string subject, string name) => $"dropped the {subject} `{name}`, which the chart has no place for";

        public void Drop(string subject, string name) => Add(Dropped(subject, name));

        public void DropUnless(bool isKept, string subject, string name)
        {
            if (!isKept) Drop(subject, name);
        }

        public void Default(string subject, string name, string reason = null) => Add($"took the {subject} `{name}` by default, since {reason ?? "the chart needs it"}");
    }
}
