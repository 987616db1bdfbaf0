using UnityEngine;

namespace Demeanor.Samples
{
    /// <summary>
    /// Nine states on the keys 1 to 9. Put this on a figure, give its ChartRunner character.yaml, and
    /// give it clips with the names in that file.
    /// </summary>
    [RequireComponent(typeof(ChartRunner))]
    public sealed class CharacterKeys : MonoBehaviour
    {
        private static readonly string[] Events = { "key1", "key2", "key3", "key4", "key5", "key6", "key7", "key8", "key9" };

        private void Update()
        {
            for (int key = 0; key < Events.Length; key++)
            {
                if (Input.GetKeyDown(KeyCode.Alpha1 + key)) GetComponent<ChartRunner>().Machine.Send(Events[key]);
            }
        }
    }
}
