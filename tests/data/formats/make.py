"""Writes the samples in this folder, each with a library that people use for the format."""

import datetime as dt
import zipfile

import h5py
import hdf5storage
import ml_dtypes
import numpy as np
import openpyxl
import pandas as pd
import pyreadstat
import safetensors.numpy
import scipy.io
import scipy.sparse
import xlsxwriter

X = np.array([[4, 0, 2], [0, 7, 1], [5, 3, -0.5]])
WORDS = ["cat", "dög", "cat"]
IMAGES = np.arange(24.0).reshape(2, 2, 3, 2)
DAY = dt.date(2024, 2, 29)
MOMENT = dt.datetime(1999, 12, 31, 8, 30)


def numpy_archive():
    zipfile.ZIP64_LIMIT, limit = 10, zipfile.ZIP64_LIMIT  # The headers of an archive past 2 GiB.
    np.savez_compressed(
        "zip64.npz",
        x=X,
        words=WORDS,
        big_endian=np.array([WORDS], ">U5"),
        bytes=[word.encode() for word in WORDS],
        mixed=np.asfortranarray([[1.5, "a"], [2, "b"]]),
        fortran=np.asfortranarray(IMAGES),
    )
    zipfile.ZIP64_LIMIT = limit


def tensors():
    types = {"f32": "f4", "f16": "f2", "bf16": ml_dtypes.bfloat16, "f8": ml_dtypes.float8_e5m2}
    arrays = {name: X.astype(kind) for name, kind in types.items()} | {"dense/kernel:0": X}
    safetensors.numpy.save_file(arrays, "tensors.safetensors", {"format": "np"})


def matlab():
    both = {"X": X, "cells": np.array(WORDS, object), "images": IMAGES, "Z": 1j}
    both["set"] = {"x": X.astype("f4")}
    sparse = scipy.sparse.csc_matrix(X)
    more = {"S": sparse, "chars": WORDS}
    scipy.io.savemat("v5.mat", both | more, do_compression=True)
    scipy.io.savemat("v4.mat", {"X": X}, format="4")
    hdf5storage.savemat("v73.mat", both, store_python_metadata=False, truncate_existing=True)
    with h5py.File("v73.mat", "a") as file:  # hdf5storage writes neither of these.
        group = file.create_group("S")
        group.attrs["MATLAB_sparse"] = np.uint64(len(X))
        group.update(jc=sparse.indptr.astype("u8"), ir=sparse.indices.astype("u8"), data=sparse.data)
        file["table"] = np.ones((1, 6), "u4")
        file["table"].attrs["MATLAB_object_decode"] = 3


def statistical():
    table = pd.DataFrame(
        {
            "Age": [30, 99, np.nan],
            "sex": [1, 2, 1],
            "region": [3, 1, 2],
            "mood": [1, 2, 5],
            "pet": ["cat", "", "dog"],
            "day": [DAY] * 3,
            "moment": [MOMENT] * 3,
        }
    )
    labels = {
        "sex": {1: "f", 2: "m"},
        "region": {1: "north", 2: "south", 3: "east"},
        "mood": {1: "low", 3: "fair", 5: "high"},
    }
    pyreadstat.write_sav(
        table,
        "survey.sav",
        variable_value_labels=labels | {"sex": labels["sex"] | {9: "not given"}},
        missing_ranges={"Age": [{"lo": 90, "hi": 99}], "sex": [9]},
        row_compress=True,
    )
    tagged = table.assign(Age=[30, "a", np.nan])
    pyreadstat.write_dta(
        tagged, "survey.dta", variable_value_labels=labels, missing_user_values={"Age": ["a"]}
    )
    pyreadstat.write_xport(table[["Age", "pet", "day", "moment"]], "survey.xpt")


def workbooks():
    with xlsxwriter.Workbook("shared.xlsx") as book:
        book.add_worksheet("Notes").write("A1", "Only words")
        sheet = book.add_worksheet("Pilot data")
        sheet.write("A1", "Pilot study, 2024")
        sheet.write_row("A3", ["a", "b", "c", "y"])
        days = book.add_format({"num_format": '[Red]0.0 "days"'})
        for i, row in enumerate(X):
            sheet.write_row(3 + i, 0, [*row, WORDS[i]], days)
        sheet.write_formula("A4", "=2*2", None, 4)
        sheet.write_rich_string("D6", "c", book.add_format({"bold": True}), "at")
        sheet = book.add_worksheet("Unsolved")
        sheet.write_formula("B2", "=1+1")
        sheet.hide()

    book = openpyxl.Workbook()
    book.active.append([True, None, "#DIV/0!", 'say "a,\nb"', DAY, MOMENT, dt.time(0, 1, 2)])
    book.create_sheet("Unsolved").append([1, "=A1+1"])
    book.save("kinds.xlsx")

    with xlsxwriter.Workbook("inline.xlsx", {"constant_memory": True, "date_1904": True}) as book:
        sheet = book.add_worksheet()
        sheet.write("B2", "when")
        sheet.write("B3", DAY, book.add_format({"num_format": 14}))


for write in (numpy_archive, tensors, matlab, statistical, workbooks):
    write()
