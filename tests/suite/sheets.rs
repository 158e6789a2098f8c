use crate::*;

fn load(text: &str) -> Result<Spec, String> {
    Spec::from_bytes("loot.csv", text.as_bytes()).map_err(|error| error.to_string())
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
        let spec = load(text).unwrap_or_else(|error| panic!("{text}: {error}"));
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
        ("item,weight (kg),chance\na,3.5,10%\nb,0.1,90%\n", "row 2: \"a\" has a greater weight"),
        ("monster,item,weight\nrat,a,1\n,b,1\nbat,c,1\n,a,1\n", "row 5: \"a\" is listed for both"),
        ("item,weight\na,1\nb,1\nTotal common,2\n", "row 4: \"Total common\" may be a total"),
        ("a,b,c\n1,2,3\n", "expected a column headed \"item\""),
    ] {
        assert_has(&load(text).unwrap_err(), expected);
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
