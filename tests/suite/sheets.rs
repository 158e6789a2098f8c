//! Sheets of loot, as people keep them.

use crate::*;
use fairdraw_spec::ReadOptions;

/// From the options as `--read` takes them, joined by spaces.
fn options(typed: &str) -> ReadOptions {
    ReadOptions::from_pairs(typed.split_whitespace().map(|pair| pair.split_once('=').unwrap()))
        .unwrap()
}

/// A file among the faults, or else the text of a CSV file.
fn read(sheet: &str, typed: &str) -> Result<Spec, String> {
    let spec = if sheet.contains('\n') {
        Spec::from_bytes_with("loot.csv", sheet.as_bytes(), &options(typed))
    } else {
        Spec::load_with(format!("corpus/faults/sheets/{sheet}"), &options(typed))
    };
    spec.map_err(|error| error.to_string())
}

/// Each row is a sheet, its options, a question that may open with a drop's name, and the answer.
fn assert_read(cases: &[(&str, &str, &str, f64)]) {
    for &(sheet, typed, asked, expected) in cases {
        let spec = read(sheet, typed).unwrap_or_else(|error| panic!("{sheet}: {error}"));
        let (drop, question) =
            asked.split_once(": ").map_or((None, asked), |(drop, rest)| (Some(drop), rest));
        let model = Model::of_player(sheet, &spec.randomizer(0), drop, &Budget::default());
        let found = exact(&model.unwrap_or_else(|error| panic!("{sheet}: {error}")), question);
        assert!(is_close(found, expected, 1e-9), "{sheet}: {asked} is {found}\n{}", spec.text());
        assert_eq!(Spec::parse(spec.text()).unwrap().json(), spec.json());
    }
}

fn assert_asks(cases: &[(&str, &str, &str)]) {
    for &(sheet, typed, expected) in cases {
        assert_has(&read(sheet, typed).map(|spec| spec.text().to_owned()).unwrap_err(), expected);
    }
}

#[test]
fn sheets_are_read_as_people_save_them() {
    for text in [
        "item,weight\nsword,1\njunk,3\n",
        "\u{feff}Loot for level 2\r\n\r\nItem Name;Drop Chance (%)\r\n sword ;25,0\r\n;\r\njunk;75\r\nTotal;100",
        "sep=|\nNAME|Probability\nsword|0.25\njunk|0.75",
        "item,weight\nsword,1\ngem,1\nSubtotal rare,2\nDim Sum,2\nTOTAL WEIGHT,4",
        "rarity,item,weight,chance\nrare,sword,1,25%\ncommon,junk,3,75%",
        "item,weight,odds (1 in)\nsword,1,4\njunk,3,1.33",
        "sword\t1 in 4\njunk\trest",
        "notes,WEIGHTS,id,item\nshiny,\"1,000.5\",1,sword\n# not ready\n,\"3,001.5\",2,junk",
        "table,item,weight\nchest,gear,1\n,junk,3\ngear,sword,5",
        "item,chance,table\nsword,100%,gear\ngear,25%,\njunk,50%,\njunk,25%,",
    ] {
        let spec = read(text, "").unwrap_or_else(|error| panic!("{text}: {error}"));
        assert_answer(&Model::of_spec(&spec).unwrap(), "rate(sword)", 0.25);
    }
}

#[test]
fn an_unclear_sheet_is_refused_with_its_row() {
    for (text, expected) in [
        ("item,weight\na,1\nb,\n", "row 3: \"b\" has no amount"),
        ("item,weight\r\n\r\na,1\r\nb,lots\r\n", "row 4: \"lots\" is not an amount"),
        ("item,weight\na,1\nb,-6\n", "row 3: \"b\" has the amount -6"),
        ("item;weight\na;1,500\nb;2\n", "row 2: \"1,500\" could have decimals or thousands"),
        ("item,chance\na,0.6\nb,rest\n", "row 2: a bare 0.6 is ambiguous"),
        ("item,chance\na,58\nb,30\nc,20\nd,2\n", "the chances total 110%"),
        (
            "table,item,weight\n,gear,1\ngaer,a,1\n",
            "row 3: no row has the table \"gaer\" as its item; did you mean \"gear\"?",
        ),
        ("item,old weight,new weight\na,1,2\n", "could be the column meant"),
        (
            "item,weight (kg),chance\na,3.5,10%\nb,0.1,90%\n",
            "row 2: the chance of \"a\" is not its share",
        ),
        ("zone,item,weight\nrat,a,1\n,b,1\nbat,c,1\n,a,1\n", "row 5: \"a\" is listed for both"),
        ("item,weight\na,1\nb,1\nTotal common,2\n", "row 4: \"Total common\" may be a total"),
        ("a,b,c\n1,2,3\n", "expected a column headed \"item\""),
    ] {
        assert_has(&read(text, "").unwrap_err(), expected);
    }
}

#[test]
fn a_workbook_keeps_percent_cells_and_long_fractions() {
    // Its cells are 25% formatted as a percentage, the float nearest 1/13312 likewise, and "rest".
    let model = Model::of_spec(&Spec::load("corpus/chances.xlsx").unwrap()).unwrap();
    assert_answer(&model, "rate(sword)", 0.25);
    assert_answer(&model, "rate(gem)", 1.0 / 13312.0);
}

#[test]
fn a_converted_sheet_gives_the_same_draws() {
    let run = folder(&[]);
    let draws = run(
        "fairdraw convert specs/loot.csv > loot.toml && fairdraw draw loot.toml -n 200 --seed 1",
    )
    .out;
    assert_eq!(draws, run("fairdraw draw specs/loot.csv -n 200 --seed 1").out);
    assert!(draws.contains("helm, horned\n"));
}

#[test]
fn a_sheet_holds_many_tables() {
    let titled = "Rat\nitem,weight\ntail,9\ncoin,1\n\nBat\nitem,weight\nwing,1\ncoin,3\n";
    let beside = "Rat,,,Bat,\nitem,weight,,reward,chance\ntail,9,,wing,25%\ncoin,1,,coin,75%\n";
    assert_read(&[
        ("monsters.csv", "", "rat: rate(tail)", 0.9),
        ("monsters-last.csv", "", "101: rate(gold)", 0.9),
        ("monsters-blocks.csv", "", "rat: rate(tail)", 0.9),
        ("merged-cells.xlsx", "", "rate(boots)", 0.375),
        ("tab-a-monster.xlsx", "", "drake: rate(ruby)", 0.125),
        ("tab-a-monster.xlsx", "sheet=gems", "rate(ruby)", 0.25),
        ("matrix.csv", "", "boss: rate(royal)", 0.4),
        ("table-a-row.txt", "", "Imp: rate(bolt)", 0.51),
        ("table-a-row.txt", "", "rate(lens)", 0.049375),
        (titled, "", "Bat: rate(coin)", 0.75),
        (beside, "", "Bat: rate(coin)", 0.75),
        ("monster,item,weight\nhen,hen,1\nhen,egg,3\nfox,hen,1\n", "", "fox: rate(egg)", 0.0),
        ("zone,item,weight\nbog,a,1\nbog,b,1\nhill,c,2\n", "table=zone", "bog: rate(a)", 0.5),
        ("zone,item,weight\nbog,a,1\nbog,b,1\nhill,c,2\n", "ignore=zone", "rate(a)", 0.25),
        ("mob,item,weight\nOgré,a,1\nogre\u{301},b,3\nimp,a,1\n", "", "Ogré: rate(b)", 0.75),
        ("monsters.csv", "ignore=monster", "rate(tail)", 9.0 / 110.0),
    ]);
    assert_asks(&[
        ("side-by-side.csv", "", "give each a title"),
        ("Item,Weight,,Reward,Chance\na,1,,b,100%\n", "", "give each a title"),
        (
            "zone,item,weight\nbog,a,1\nbog,b,1\nhill,c,2\n",
            "",
            "--read table=zone if each is a table",
        ),
        ("monster,hp,attack\nrat,10,2\n", "", "--read pick=one if they are weights"),
    ]);
}

#[test]
fn chances_that_are_not_one_pick_are_asked_about() {
    assert_asks(&[
        ("roll-each.csv", "", "the chances of \"wolf\" total 185%, not 100%; add --read pick=each"),
        ("roll-each.csv", "pick=one", "too much for one pick"),
        ("rare-only.csv", "", "--read pick=one if one row comes"),
        ("one-in.csv", "", "the chances total 51%"),
        ("weight-and-chance.csv", "", "with --read weight=weight or --read chance=chance"),
        ("item,chance\nbones,100%\npet,1/5000\n", "", "total 100.02%"),
        ("item,odds\nsword,400\ngem,50\n", "pick=each", "head the column \"1 in\""),
        ("item,weight\na,1\n", "pick=each", "only chances can be rolled each"),
    ]);
    assert_read(&[
        ("roll-each.csv", "pick=each", "wolf: rate(pelt)", 0.6),
        ("roll-each.csv", "pick=each", "wolf: mean(amount(pelt))", 0.9),
        ("rare-only.csv", "pick=one", "Harpy: rate(hilt)", 1.0 / 500.0),
        ("rare-only.csv", "pick=one", "Harpy: rate(hilt & helm)", 0.0),
        ("one-in.csv", "pick=one", "rate(sword)", 0.01),
        ("weight-and-chance.csv", "chance=chance pick=each", "rate(ladle)", 0.18),
        ("weight-and-chance.csv", "weight=weight", "rate(ladle)", 30.0 / 70.0),
        (
            "Item,Quantity,Rarity\nBones,1,Always\nCoins,5-15,1/4\n",
            "pick=each",
            "mean(amount(Coins))",
            2.5,
        ),
        ("item,chance\na,33%\nb,33%\nc,33%\n", "weight=chance", "rate(a)", 1.0 / 3.0),
    ]);
}

#[test]
fn quantities_gates_and_tags_are_kept() {
    assert_read(&[
        ("quantities.csv", "", "mean(count(shells, 100))", 1050.0),
        ("quantities.csv", "", "rate(common)", 0.8),
        ("gated.csv", "", "mean(amount(gold))", 14.0 / 3.0),
        ("gated.csv", "", "rate(crown)", 0.0),
        ("item,weight,qty\ngold,3,1\ngold,1,x10\n", "", "P(amount(gold) = 10)", 0.25),
        ("table,rolls,item,weight\nbox,1-3,a,1\nbox,,b,1\n", "", "mean(amount(a))", 1.0),
        ("mob,item,weight,min level\nrat,a,1,1\nimp,b,1,5\n", "", "imp: rate(b)", 0.0),
    ]);
    let by_monster = read("mob,item,weight,rarity\nrat,a,1,rare\nimp,a,1,common\n", "").unwrap();
    assert!(by_monster.names().set("rare").is_err());
    let run = folder(&[]);
    let crown = run("fairdraw ask faults/sheets/gated.csv 'rate(crown)' --with level=30");
    assert_eq!(crown.out, "rate(crown) = 0.1 (10%; exact)\n");
    assert_asks(&[
        ("item,weight,qty\na,1,a few\n", "", "row 2: \"a few\" is not a count"),
        ("item,weight,min,max\na,1,5,2\n", "", "row 2: the least, 5, is over"),
        ("item,weight,count\na,1,5\n", "", "--read quantity=count if so"),
        ("item,weight,condition\na,1,at night\n", "", "--read ignore=condition"),
        ("item,weight\na,1\n", "quantity=qty", "there is no column \"qty\""),
    ]);
}

#[test]
fn dice_and_running_totals_become_weights() {
    assert_read(&[
        ("d100.csv", "", "rate(Twine)", 0.5),
        ("d100.csv", "", "rate(Lamp)", 0.4),
        ("d100.csv", "", "rate(Opal)", 0.09),
        ("d100.csv", "", "rate(Crown)", 0.01),
        ("2d6,Result\n2-6,miss\n7,hit\n8 to 12,miss\n", "", "rate(hit)", 1.0 / 6.0),
        ("cumulative.csv", "", "rate(gem)", 0.25),
        ("cumulative.csv", "", "rate(sword)", 0.05),
    ]);
    assert_asks(&[
        ("d6,item\n1-2,a\n4-6,b\n", "", "row 3: a roll of 3 gives no row"),
        ("d6,item\n1-4,a\n4-6,b\n", "", "row 3: a roll of 4 gives two rows"),
        ("d6,item\n1-4,a\n5-8,b\n", "", "row 3: 1d6 gives only 1 to 6"),
    ]);
}

#[test]
fn a_total_or_a_price_is_never_a_weight() {
    assert_read(&[
        ("total-on-top.csv", "", "rate(Schwert)", 0.1),
        ("column-names.csv", "item=entry_id", "rate(spoon)", 0.75),
        ("prices.csv", "weight=price", "rate(gold)", 1.0 / 501.0),
    ]);
    assert_asks(&[
        ("stale-total.csv", "", "row 5: \"Total\" is not the sum"),
        ("prices.csv", "", "--read weight=COLUMN"),
    ]);
}

#[test]
fn cells_are_read_as_the_types_they_are() {
    assert_read(&[
        ("percent-formats.xlsx", "", "rate(star)", 0.006),
        ("percent-formats.xlsx", "", "rate(gem)", 0.3),
        ("hidden-tab.xlsx", "", "rate(gem)", 0.1),
        ("hidden-tab.xlsx", "sheet=Old", "rate(gem)", 0.5),
        ("percentages.xls", "sheet=bat", "rate(wing)", 0.25),
        ("percentages.ods", "sheet=bat", "rate(wing)", 0.25),
    ]);
    assert_asks(&[
        ("fractions-as-dates.xlsx", "", "cell B2: this is the date 2026-01-02"),
        ("broken-row.xlsx", "", "cell A3: its formula gives #N/A"),
        ("item,weight\ngold,9\n#REF!,#REF!\n", "", "row 3: its formula gives #REF!"),
        ("percentages.ods", "sheet=rare pick=each", "could be 0.005% or 0.5%"),
    ]);
}

#[test]
fn headers_that_real_sheets_have() {
    assert_read(&[
        ("id,item_id,weight\n1,a,1\n2,b,2\n3,a,1\n", "", "rate(a)", 0.5),
        ("Item,Drop Rate (1/10000)\npelt,5000\nfang,50\n", "pick=each", "rate(fang)", 0.005),
        ("Item,Chance per 1000\npelt,50\nfang,5\n", "pick=each", "rate(fang)", 0.005),
        ("Item,Chance ‰\npelt,50\nfang,5\n", "pick=each", "rate(pelt)", 0.05),
        ("Item,Weight,Guaranteed\ngold,1,yes\nsword,3,no\n", "", "rate(gold)", 0.25),
        ("d100,Result\n01-50,2d6 gold\n51-00,Potion\n", "", "rate(Potion)", 0.5),
        ("merged-quantities.xlsx", "sheet=Merged", "max(amount(axe))", 5.0),
    ]);
    assert_asks(&[
        ("id,item_id,weight\nbox,a,1\nbox,b,1\ntomb,c,1\n", "", "add --read table=id"),
        (
            "drop_id,item_id,chance\nrat,a,0.4\nbat,a,0.3\nbat,b,0.2\n",
            "",
            "add --read table=drop_id",
        ),
        ("mob,item,chance,mode\nrat,a,60%,easy\nrat,a,80%,hard\n", "", "join it with \"mob\""),
        (
            "item,weight,min level,max level\nsword,1,3,0\n",
            "",
            "for no limit, leave the cell empty",
        ),
        ("item,weight,enabled\na,1,TRUE\nb,1,FALSE\n", "", "row 3: the condition \"FALSE\""),
        ("merged-quantities.xlsx", "sheet=Unsaved", "cell C2: its formula gives no value"),
    ]);
}

#[test]
fn a_report_says_how_its_sheet_was_read() {
    let run = folder(&[("loot.csv", "item,weight,icon\nsword,1,a.png\njunk,3,b.png\n")]);
    let said = "Read 2 rows of loot.csv: 2 items in 1 table, with \"item\" as items, \"weight\" as weights. \
                Columns ignored: \"icon\".";
    assert_has(&run("fairdraw odds loot.csv").out, said);
    assert_has(&run("fairdraw ask loot.csv 'rate(sword)'").err, said);
    let tabs = run("fairdraw convert faults/sheets/tab-a-monster.xlsx").err;
    assert_has(&tabs, "Tabs passed over: \"Notes\".");
}

#[test]
fn a_small_spec_adds_pity_to_a_workbook() {
    let run = folder(&[(
        "game.toml",
        "include = [{ file = 'faults/sheets/rare-only.csv', pick = 'one' }]
promises = ['max(wait(pet)) <= 300']
kind = 'pity'
otherwise = 'Golem'
tiers = [{ item = 'pet', chance = '0%', certain = 300 }]",
    )]);
    assert_has(&run("fairdraw check game.toml").out, "1 of 1 promises proved");
}
