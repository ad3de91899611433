#pragma once

#include <Eigen/Core>

// Products and triangular solves of large matrices, by BLAS. Of a symmetric or triangular matrix
// they read and write the lower triangle.
namespace replicurve {

using MatrixIn = Eigen::Ref<const Eigen::MatrixXd>;
using MatrixOut = Eigen::Ref<Eigen::MatrixXd>;

// sum += weight A A'
void AddOuterProducts(MatrixOut sum, const MatrixIn& a, double weight = 1);

// sum += A' A
void AddInnerProducts(MatrixOut sum, const MatrixIn& a);

// product = A' B
void SetInnerProducts(MatrixOut product, const MatrixIn& a, const MatrixIn& b);

// Writes A B' column by column, or adds it. Eigen would first fill the product with zeros, which
// takes a twentieth of a network's training step.
void MultiplyByTranspose(const Eigen::MatrixXf& a, const Eigen::MatrixXf& b, float* product,
                         bool add);
void MultiplyByTranspose(const Eigen::MatrixXd& a, const Eigen::MatrixXd& b, double* product,
                         bool add);

[[nodiscard]] Eigen::MatrixXd SymmetricProduct(const MatrixIn& symmetric, const MatrixIn& b);

// These replace B by L^-1 B, by L'^-1 B, by (L L')^-1 B, and by B L'^-1.
void SolveLower(const MatrixIn& lower, MatrixOut b);
void SolveUpper(const MatrixIn& lower, MatrixOut b);
void SolveCholesky(const MatrixIn& lower, MatrixOut b);
void SolveUpperFromRight(const MatrixIn& lower, MatrixOut b);

// Each copies one triangle over the other.
void MirrorLower(MatrixOut matrix);
void MirrorUpper(MatrixOut matrix);

}  // namespace replicurve
