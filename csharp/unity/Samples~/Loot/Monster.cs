using System.Collections.Generic;
using Fairdraw;
using UnityEngine;

/// <summary>Drag wolf.toml onto its Loot field.</summary>
public class Monster : MonoBehaviour
{
    public SpecAsset loot = null;
    public string drop = "wolf";

    readonly List<Roll> rolls = new List<Roll>();
    Randomizer luck;

    void Awake() => luck = new Randomizer(loot.Spec, (ulong)System.DateTime.Now.Ticks, name);

    public void Die()
    {
        luck.Roll(drop, rolls);
        foreach (Roll roll in rolls) Debug.Log(roll.Quantity + " " + luck.Items[roll.Item]);
    }

    void OnDestroy() => luck?.Dispose();
}
